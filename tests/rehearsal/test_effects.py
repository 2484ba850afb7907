import pytest

STANDINS = """
command: acme
source: made up
options:
  -h --help: switch
commands:
  bench:
    options:
      --size: {choices: {small: {repo: org/s}, large: {repo: org/l}}, default: small}
      --out: text
      --gated: switch
    does:
      - {needs: env=TOKEN, if: gated}
      - {fails: too large, status: 7, if: size=la*|huge, unless: gated}
      - prints: ${size.repo|basename} ${env.USER} $${size}
      - {writes: "${out}", text: "row\\n", append: true, if: out}
  wrap:
    arguments: {program: rest}
    does:
      - runs: ["${program}"]
      - makes: traces/new
  serve:
    does:
      - {serves: 8000, routes: {GET /health: up, POST /v1/*: done}}
  ask:
    arguments: {url: text}
    does: {connects: "${url}"}
---
command: [python3 -m acme.server, hostname]
source: made up
does: {prints: stood in}
---
command: pip
source: made up
does: {prints: the site's pip}
"""
SERVING = """
acme serve & trap 'kill $!' EXIT
curl -fs --retry 9 --retry-connrefused localhost:8000/health >/dev/null
"""


def test_text_is_filled_in(bare):
    assert bare.output("acme bench") == ["s reader ${size}"]


def test_conditions_and_dummy_variables(bare):
    assert bare.run("acme bench --size large").returncode == 7
    assert "TOKEN is not set" in bare.error("acme bench --gated")
    assert bare.output("acme bench --size large --gated", env=["TOKEN"])[0].startswith("l ")


def test_writes(theatre):
    theatre.output("acme bench --out a; acme bench --out a")
    assert (theatre.work / "a").read_text() == "row\nrow\n"
    assert "org/a: No such file or directory" in theatre.error("acme bench --out org/a")


@pytest.mark.parametrize("path", ["{0}/a", "link/a", "../../../../../../../../..{0}/a"])
def test_a_stand_in_never_writes_outside_the_scenario(theatre, tmp_path, path):
    theatre.error(f"ln -s {tmp_path} link; acme bench --out {path.format(tmp_path)}")
    assert list(tmp_path.iterdir()) == []


def test_a_wrapper_runs_its_words_and_stops_if_they_fail(bare):
    assert bare.output("acme wrap printf '%s\\n' 'a b' -c; ls traces") == ["a b", "-c", "new"]
    assert bare.run("acme wrap sh -c 'exit 9'").returncode == 9
    assert not (bare.work / "traces").exists()


def test_a_refusal_says_where_the_stand_in_is(bare):
    assert "standins/all.yaml:2)" in bare.error("acme bench --fast")


def test_help_needs_no_subcommand(bare):
    assert "  bench" in bare.output("acme --help")


def test_a_server_answers_its_routes_until_it_is_stopped(theatre):
    asks = """
    curl -s localhost:8000/v1/chat -d x; echo
    curl -s -o /dev/null -w '%{http_code}\\n' localhost:8000/v1/chat
    curl -fs localhost:8000/helth || echo $?
    acme ask http://127.0.0.1:8000/v1/chat
    acme ask http://127.0.0.1:8000/v2 2>&1 || :
    acme serve 2>&1 || :
    kill $!; wait $!; trap - EXIT
    curl -s localhost:8000/health || echo $?
    """
    assert theatre.output(SERVING + asks) == [
        "done",
        "405",
        "22",
        "acme: http://127.0.0.1:8000/v2: 404 Not Found",
        "acme: port 8000: Address already in use",
        "7",
    ]


def test_a_request_body_that_is_not_json_is_refused(bare):
    request = "curl localhost:8000/v1/chat -H 'Content-Type: application/json' -d '{\"a\": 1,}'"
    assert "it must be JSON" in bare.error(SERVING + request)


def test_a_site_replaces_modules_utilities_and_packaged_stand_ins(theatre):
    assert theatre.output("python3 -um acme.server; hostname; pip") == [
        "stood in",
        "stood in",
        "the site's pip",
    ]


@pytest.mark.parametrize("start", ["", "sudo", "acme wrap", "docker run acme/app"])
def test_any_other_command_says_how_to_add_it(theatre, start):
    result = theatre.run(f"{start} gcc")
    assert result.returncode == 127
    assert "gcc: command not found" in result.stderr
    assert "execdocs_standins" in result.stderr
