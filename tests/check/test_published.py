"""Kinds of fault that were published and missed, and sound pages that were reported."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.check.cases import BROKEN, page, twins
from tests.check.kiln import CLONE
from tests.check.test_twins import TWINS

MISSED = [
    ("unknown-option", "kiln fire \\\n⟦--⇒⟧--heat 3 \\"),
    ("broken-continuation", "kiln fire \\\n--heat 3 ⟦# or more ⇒⟧\\\n--slow"),
    ("shell-syntax", "@\n☞cat <<END | kubectl apply -f -\nkind: Pod\nmetadata:\n  name: a⟦⇒\nEND⟧"),
    ("unknown-program", "export KEY=a§kiln fire --heat ⟦$(KEY)⇒${KEY}⟧"),
    ("misplaced-option", "torchrun ⟦bake.py --nproc_per_node=4⇒--nproc_per_node=4 bake.py⟧"),
    ("missing-path", CLONE + "⟦cd tools\n⇒⟧☞pytest ⟦test_heat.py⇒tests/heat_test.py⟧"),
    ("missing-path", CLONE + "§⟦cd tools\n⇒⟧☞pytest ⟦test_heat.py⇒tests/heat_test.py⟧"),
    ("missing-path", "pip install .\n⟦python gpu_bits/setup.py install⇒⟧"),
    ("not-activated", "conda env create -f shed.yml\n⟦⇒conda activate shed\n⟧pip install ."),
    ("wrong-argument", "python -m kiln.timing -n 8⟦⇒ --clay red⟧"),
    ("unknown-option", "python3 pot.py bake ⟦-t⇒--temp⟧ 900"),
    ("unknown-option", "./bench.sh -⟦x⇒s⟧ 1"),
    ("bad-value", "uv sync --⟦extra⇒group⟧ lint"),
    ("wrong-keyword", "@python\nfrom kiln import BigOven§@python\nBigOven(heat=3⟦⇒, fuel=1⟧)"),
    ("unknown-import", "@python\nfrom kiln import ⟦Ovn⇒BigOven⟧"),
    # An image's name is no file that a command has made.
    ("missing-path", "docker pull acme/nope:1\n" + CLONE + "cd scripts⟦/nope⇒⟧"),
]
# Each sound page, as the mended form of one that its rule does report.
FLAGGED_WRONGLY = [
    ("python-syntax", "@python\n⟦print(1⇒Rack(kind=<class 'kiln.Rack'>)⟧"),
    ("python-syntax", "@python\nrack = make()\n⟦print(rack⇒Rack(kind=<class 'kiln.Rack'>)⟧"),
    ("python-syntax", "@python\n⟦fire(⇒# In your loop:⟧\n    heat = 3\n    fire(heat)"),
    ("dangling-continuation", "⟦kiln fire ⇒⟧--heat 3 \\\n⟦export A=1⇒--slow \\⟧"),
    ("export-swallows-command", 'export CLAY="red" ⟦make⇒or "white"⟧'),
    ("missing-continuation", "⟦cp \\\n  -r⇒pots/⟧\n☞    red.txt\n    white.txt"),
    ("missing-continuation", "⟦cp \\\n  -r⇒ls⟧ pots\n☞    red\n        mug.txt"),
    ("missing-path", CLONE + "pip install -r ⟦sand⇒clay⟧/.ci/r.txt"),
    ("link-markup", "wget ⟦⇒a  # see ⟧[a](https://example.org/a)"),
    ("link-markup", "wget ⟦⇒a `# see ⟧[a](https://example.org/a)⟦⇒`⟧"),
    ("unicode-punctuation", "ls ⟦a，b⇒`# 热度，可选`⟧ \\\n  -l"),
]
PROSE = st.lists(
    st.sampled_from(
        """This replaces it. Fill in your own. Set the variables as root. Save the following output
        to a file named `img` nope r.txt test_heat.py KEY heat env=KEY config file 置換 port 8000
        conda activate kiln expected: see placeholders""".split()
    ),
    max_size=12,
).map(" ".join)
CASES = [case for _, case in MISSED + FLAGGED_WRONGLY]
CASES += [case for cases in [*BROKEN.values(), *TWINS.values()] for case in cases]


@pytest.mark.parametrize(("rule", "case"), MISSED + FLAGGED_WRONGLY)
def test_the_fault_is_found_and_its_twin_is_clean(check_in_kiln, rule, case):
    (broken, line), (mended, _) = (page(each, "md") for each in twins(case))
    assert check_in_kiln(broken) == [(rule, line)]
    assert check_in_kiln(mended) == []


@pytest.mark.parametrize("prose", ["", "This replaces the old one.", "置換"])
@pytest.mark.parametrize(
    ("case", "rules"),
    [
        ("docker run --rm ⟦<img>⇒acme/app:1⟧", ["placeholder"]),
        ("⟦⇒A=1\n⟧tool $A", ["unset-variable"]),
        ("⟦⇒A=1 B=2\nexport A B\n⟧tool $A $B", ["unset-variable"] * 2),
        ("kiln fire --slow⟦ \\⇒⟧", ["dangling-continuation"]),
        (
            "export your_api_token=1\ndocker run -it ⟦⇒-e your_api_token ⟧acme/app:1"
            "§echo $your_api_token",
            ["unset-variable"],
        ),
    ],
)
def test_what_an_author_may_mean_needs_strict_whatever_the_page_says(check, prose, case, rules):
    broken, mended = (page(each, "md")[0] + prose for each in twins(case))
    assert check(broken) == check(mended, strict=True) == []
    assert [rule for rule, _ in check(broken, strict=True)] == rules


@settings(
    derandomize=True,
    deadline=None,
    max_examples=120,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from(CASES), PROSE, PROSE, st.booleans())
def test_prose_changes_no_finding(check_in_kiln, case, above, below, strict):
    text = page(twins(case)[0], "md")[0]
    with_prose = text.replace("====\n\n", f"====\n{above}\n").replace(
        "```\n\n```", f"```\n{below}\n```"
    )
    assert check_in_kiln(f"{with_prose}\n{below}\n", strict) == check_in_kiln(text, strict)
