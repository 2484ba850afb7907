"""`execdocs spell` on real projects."""

import random
import re
import shutil

from tests.site.building import GuideOnly
from tests.support import ROOT


def reported(result):
    return set(re.findall(r"([^/\s]+):(\d+): spelling: `(\w+)`", result.stdout))


def mistype(word, chance):
    """Swap two letters, or drop, double or miss one."""
    at = chance.randrange(1, len(word) - 2)
    before, one, other, after = word[:at], word[at], word[at + 1], word[at + 2 :]
    keys = "qwertyuiopoasdfghjklkzxcvbnmn"
    slips = {other + one, other, one + one + other, keys[keys.index(one) + 1] + other}
    return before + chance.choice(sorted(slips - {one + other})) + after


def test_19_of_20_typos_in_the_guide_and_those_in_its_data_are_found_at_their_lines(tmp_path):
    copy, chance = GuideOnly(tmp_path), random.Random(0)
    shutil.copy(ROOT / ".wordlist.txt", tmp_path)
    lines = copy.guide.read_text().split("\n")
    sentences = [n for n, line in enumerate(lines) if re.fullmatch(r" *[A-Z][\w ,.:'-]+", line)]
    word = re.compile(r"\b[A-Za-z][a-z]{5,}\b")
    typos = set()
    for row in [n for n in sentences if word.search(lines[n])]:
        match = chance.choice(list(word.finditer(lines[row])))
        typo = mistype(match[0], chance)
        lines[row] = lines[row][: match.start()] + typo + lines[row][match.end() :]
        typos.add((copy.guide.name, str(row + 1), typo))
    copy.guide.write_text("\n".join(lines))
    data, in_data = copy.docs / "data/vllm/0.6.4.yaml", set()
    for key, right, typo in [("name", "Llama", "Lalma"), ("family", "Mistral", "Mistarl")]:
        before, _, after = data.read_text().partition(f"{key}: {right}")
        data.write_text(f"{before}{key}: {typo}{after}")
        in_data.add((data.name, str(before.count("\n") + 1), typo))

    found = reported(copy.execdocs("spell", "docs"))

    assert len(typos) >= 20
    assert len(found & typos) >= 0.95 * len(typos), typos - found
    assert found - typos == in_data


def test_code_is_left_out_and_the_word_list_counts(project):
    project.write("a.md", "# A\n\nRun `frobz`.\nThe zorblat.\n\n```sh\nqwxz\n```\n")
    project.write("other/b.rst", "B\n=\n\nFine, and ``qwxz``.\n")
    result = project.execdocs("spell", "docs")
    assert (result.returncode, reported(result)) == (1, {("a.md", "4", "zorblat")})
    assert project.execdocs("spell", "docs/other").returncode == 0
    (project.folder / ".wordlist.txt").write_text("zorblat\n")
    assert project.execdocs("spell", "docs").returncode == 0


def test_a_file_that_is_no_page_does_not_pass(project):
    project.write("notes.txt", "A wrod.\n")
    result = project.execdocs("spell", "docs/notes.txt")
    assert (result.returncode, "nothing was checked" in result.stderr) == (2, True)
