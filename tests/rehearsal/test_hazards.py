"""Nothing here is run: a stage only says whether it would be."""

import pytest

from sphinxext.execdocs.plan import Needs, Step


def refusal(theatre, code, language="shell", **options):
    return theatre.stage().refusal(Step("page.rst", 1, language, code, **options), False)


@pytest.mark.parametrize(
    "code",
    [
        "echo 0 > /srv/x",
        'echo 0 &>>"/srv/x"',
        "cat <<EOF >/srv/x\na\nEOF",
        "sudo sh -c 'echo 0 > /srv/x'",
        "echo 0 | sudo -E tee -a /srv/x",
        "if true; then timeout 5 /bin/rm -rf /srv/x; fi",
        "cp a /srv/x",
        "sed -i s/a/b/ /srv/x",
        "tar xf a.tar -C /srv/x",
        "dd if=a of=/srv/x",
        "cd /srv && touch x",
        'OUT=/srv; mkdir "$OUT/x"',
        "echo $(touch /srv/x)",
        "bash <<EOF\ntouch /srv/x\nEOF",
        "docker run acme/app touch /srv/x",
        "docker run -v $PWD:/srv acme/app true; touch /srv/x",
    ],
)
def test_a_visible_write_is_refused(bare, code):
    assert refusal(bare, code) == "it writes to /srv/x, and there is no sandbox"


@pytest.mark.parametrize(
    "code",
    [
        "cat /srv/x >out 2>/dev/null >&2",
        "cp /srv/x .",
        "sed -n /a/p /srv/x; sed -i /a/d notes",
        "mkdir -p ~/x $HOME/y",
        "cd /srv; cd; touch x",
        "echo 'rm /srv/x'",
        "sudo apt-get update",
        "docker run -v $PWD:/srv acme/app sh -c 'touch /srv/x'",
        "docker run -it -v $PWD:/srv acme/app\ntouch /srv/x",
    ],
)
def test_the_rest_is_rehearsed(bare, code):
    assert refusal(bare, code) is None


def test_other_languages(bare):
    assert refusal(bare, "$ touch /srv/x", "console")
    assert not refusal(bare, "$ cat notes\ntouch /srv/x", "console")
    assert refusal(bare, "open('/srv/x', 'w')", "python")
    assert refusal(bare, ">>> Path('/srv/x').write_text('a')\n1", "pycon")
    assert not refusal(bare, "Path('a').write_text('/srv/x'); open('/srv/x')", "python")


def test_root_and_stopping_by_name_need_a_sandbox(theatre):
    reasons = [refusal(theatre, "true", needs=Needs(root=True)), refusal(theatre, "pkill acme")]
    assert [reason is None for reason in reasons] == [theatre.rehearsal.sandboxed] * 2
