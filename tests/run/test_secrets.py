import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.run.secrets import MaskedStream, Secrets
from tests.engine import IMAGE
from tests.scenarios import console, live_only, run_live, step
from tests.strategies import in_pieces

TOKEN = "hf_s3cr3tValue"


def masked(variables, text, declared=()):
    secrets = Secrets(declared)
    secrets.learn(variables)
    return secrets.mask(text)


SECRET_NAMES = """
    HF_TOKEN MAD_SECRETS_HFTOKEN AWS_SECRET_ACCESS_KEY PGPASSWORD api_key DB_PASS GH_PAT MYSQL_PWD
    SSHPASS API_KEYS REDISCLI_AUTH CI_JOB_JWT API_TOKENS TS_AUTHKEY REGISTRY_CREDS SESSION_COOKIE
""".split()


@pytest.mark.parametrize("name", SECRET_NAMES)
def test_names_that_hold_secrets(name):
    assert masked({name: "value"}, "a value") == "a ***"


@pytest.mark.parametrize(
    "name",
    """TOKENIZERS_PARALLELISM MAX_TOKENS PWD OLDPWD PATH KEYBOARD MONKEY SSH_AUTH_SOCK GIT_ASKPASS
    GIT_AUTHOR_NAME BYPASS""".split(),
)
def test_names_that_do_not(name):
    assert masked({name: "value"}, "a value") == "a value"


def test_a_password_in_a_url():
    assert masked({"PROXY": "http://me:hunter2@proxy:80"}, "hunter2 at proxy") == "*** at proxy"
    report = run_live("echo https://me:hunter2@example.org/a; false").report
    assert "https://me:***@example.org/a" in report
    assert "hunter2" not in report


def test_declared_values_and_each_line_of_a_key():
    assert masked({"PIN": "12", "USE_TOKEN": "1"}, "12 1", ["PIN"]) == "*** 1"
    assert masked({"SSH_KEY": "first\nsecond"}, "  first\n  second") == "  ***\n  ***"


@given(
    st.lists(st.text("ab", min_size=4, max_size=6), min_size=1, max_size=3),
    st.text("ab "),
    st.data(),
)
def test_masking_does_not_depend_on_how_output_is_cut(values, text, data):
    secrets = Secrets()
    secrets.learn({f"TOKEN_{n}": value for n, value in enumerate(values)})
    text = values[0].join([text, text])
    stream = MaskedStream(secrets)
    shown = b"".join(map(stream.feed, data.draw(in_pieces(text.encode())))) + stream.flush()
    assert shown.decode() == secrets.mask(text)
    assert not any(value.encode() in shown for value in values)


@live_only
def test_secrets_reach_no_report_log_or_record(run, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    result = run(
        step("echo $HF_TOKEN; sleep 999", background=True),
        console(f'$ echo "$HF_TOKEN"\n{TOKEN[:3]}...'),
        "echo API_KEY=made$((6 * 7))here >.env; source ./.env; echo $API_KEY",
        'printf %s "${HF_TOKEN::5}"; sleep 0.1; echo "${HF_TOKEN:5}"; set -x; test -z "$HF_TOKEN"',
        results=tmp_path,
    )
    assert [step.outcome for step in result.record.steps] == ["passed"] * 3 + ["failed"]
    assert "\n    ***\n" in result.report
    for text in (result.report, *(path.read_text() for path in tmp_path.iterdir())):
        assert TOKEN[5:] not in text
        assert "made42here" not in text


@live_only
def test_no_command_line_holds_a_secret(passes, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    search = "[[ $(cat /proc/[0-9]*/cmdline 2>/dev/null | tr -d '\\0') != *$HF_TOKEN* ]]"
    passes(
        step("import os; assert os.environ['HF_TOKEN']", "python", requires="env=HF_TOKEN"), search
    )


def test_a_secret_that_the_failing_statement_set():
    report = run_live("export MY_TOKEN=made$((6 * 7))here && ls $MY_TOKEN").report
    assert "***" in report
    assert "made42here" not in report


@pytest.mark.parametrize(
    "token",
    [
        "hf_" + "aB3" * 12,
        "ghp_" + "aB3" * 12,
        "github_pat_" + "aB3_" * 20,
        "sk-proj-" + "aB3-" * 12,
        "AKIA" + "B3" * 8,
        "eyJ" + "aB3" * 6 + ".eyJ" + "aB3" * 9 + "." + "x_Y" * 9,
    ],
    ids=lambda token: token[:4],
)
def test_a_token_of_a_known_shape_however_it_is_cut(token):
    text = f'got "{token}", and pip-task-{"a" * 40}'.encode()
    for cut in range(len(text)):
        stream = MaskedStream(Secrets())
        shown = stream.feed(text[:cut]) + stream.feed(text[cut:]) + stream.flush()
        assert shown == text.replace(token.encode(), b"***")


def test_a_listing_of_variables():
    listing = "+ export API_KEY='abcdef'\nMAX_TOKENS=4096\nUSE_TOKEN=true\npad_token=none"
    assert Secrets().mask(listing) == listing.replace("abcdef", "***")


SHOW = "sh -c 'echo \"got $HF_TOKEN\"'"
READ = "import os; os.environ['HF_TOKEN'] = open('file').read()\n"
WAYS_TO_SET_ONE = [
    f"HF_TOKEN=$(cat file) {SHOW}",
    f'env HF_TOKEN="$(<file)" {SHOW}',
    f"HF_TOKEN=`cat file` {SHOW} | cat",
    f"value=$(cat file)\nHF_TOKEN=$value {SHOW}",
    f'value=$(cat file)\nenv HF_TOKEN="${{value}}" {SHOW}',
    "sh -c 'HF_TOKEN=$(cat file) printenv HF_TOKEN'",
    "bash -c 'export HF_TOKEN=$(head -n 1 file); echo got $HF_TOKEN'",
    "sh -c 'HF_TOKEN=$(tr -d \" \" <file); echo got $HF_TOKEN'",
    "sh -c 'API_KEY=$(sed s/x/y/ file); echo got $API_KEY | cat'",
    "sh -c '. ./.env; echo \"got $HF_TOKEN\"' | cat",
    "bash <<'EOF'\nread -r PASSWORD <file\necho \"got ($PASSWORD)\" >&2\nEOF",
    "sh -c 'env $(cat .env) printenv HF_TOKEN'",
    "sh -c 'set -x; echo --api-key \"$(awk 1 file)\"' 253>&-",
    step("api_key = open('file').read()\nprint('got', api_key)", "python"),
    step("def f(token): print(token)\nf(open('file').read())", "python"),
    step("headers = {'Authorization': open('file').read()}\nprint(headers)", "python"),
    step("import os\npassword = open('file').read()\nos.system('echo ' + password)", "python"),
    step("token = open('file').read()\nraise ValueError(token)", "python"),
    "echo 'API_KEY=$(cat $PWD/new); echo $API_KEY' >script\ncp file new\nbash script",
    'echo got --api-key "$(cat file)"',
    "set -x\nexport HF_TOKEN=$(cat file)",
    "set -x\nsource ./.env",
    'export HF_TOKEN=$(cat file) && echo "got $HF_TOKEN"',
    'read -r HF_TOKEN <file && echo "got $HF_TOKEN"',
    f"(set -a; . ./.env; {SHOW})",
    f"export $(xargs <.env) && {SHOW}",
    f"env $(cat .env) {SHOW}",
    'load() { source .env; }\nload\necho "got $HF_TOKEN"',
    step(f"HF_TOKEN=$(cat file) {SHOW[:-1]}; touch up; sleep 99'", background=True, ready="ls up"),
    step(READ + "print('got', os.environ['HF_TOKEN'])", "python"),
    step(READ + "raise ValueError(os.environ['HF_TOKEN'])", "python"),
    step(">>> " + READ + ">>> os.environ['HF_TOKEN']\n'other'", "pycon"),
    step(
        "import subprocess\nenv = {'MY_PASSWORD': open('file').read()}\n"
        "subprocess.run('echo got $MY_PASSWORD', shell=True, env=env)",
        "python",
    ),
]


@pytest.mark.parametrize("way", WAYS_TO_SET_ONE, ids=range(len(WAYS_TO_SET_ONE)))
def test_a_secret_is_masked_from_the_moment_that_it_is_set(way, tmp_path):
    write = "printf 'made%shere\\n' 42 >file; printf 'HF_%s=made%shere' TOKEN 42 >.env"
    result = run_live(write, way, "false", results=tmp_path)
    assert "***" in next(tmp_path.glob("*.log")).read_text()
    for text in (result.report, *(path.read_text() for path in tmp_path.iterdir())):
        assert "made42here" not in text


@pytest.mark.parametrize("terminal", ["", "-t"])
def test_a_secret_that_a_container_s_shell_sets_for_itself(engine, tmp_path, terminal):
    code = "API_KEY=$(echo made$((6 * 7))here); echo got $API_KEY; echo got $API_KEY >&2"
    shown = console(f"$ docker run --rm {terminal} {IMAGE} sh -c '{code}'\ngot ...\ngot ...")
    assert run_live(shown, results=tmp_path).outcome == "passed"
    assert next(tmp_path.glob("*.log")).read_text().count("\ngot ***") == 2


def test_a_word_in_a_python_variable_called_key_is_no_secret():
    code = "for key in ['batch_size']:\n    print(key)\nexit(1)"
    assert "output:\n    batch_size" in run_live(step(code, "python")).report


def test_the_shell_offers_every_name_that_holds_a_secret():
    steps = [f"printf -v {name} value%03d {n}\necho ${name}" for n, name in enumerate(SECRET_NAMES)]
    assert "value0" not in run_live("\n".join([*steps, "false"])).report


def test_watching_for_secrets_changes_no_value_or_status(passes):
    passes(
        "printf 'a b\\n\\n' >file; TOKEN=$(cat file); [[ $TOKEN = 'a b' ]]",
        'KEY=$(<file) sh -c \'test "$KEY" = "a b"\' && ! KEY=$(exit 3)',
        "set -u\nsh -c 'KEY=$(cat $unset/dev/null)'\nset +u",
        'sh -c \'KEY=$(cat file); test "$KEY" = "a b"; ! KEY=$(exit 3); echo a\' 253>&- >out',
        "[[ $(<out) = a ]]",
        "KEY=1; mkdir made && cd $_ && [[ $PWD = */made ]]",
        "echo 'declare kept=1' >lib; true && source ./lib && [[ $kept = 1 ]]",
    )
