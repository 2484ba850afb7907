def test_a_finding_is_printed_on_a_terminal_that_lacks_its_characters(project):
    project.write("café.md", "```shell\nls –l\n```")
    result = project.execdocs("check", "--no-conf", "docs", env={"PYTHONIOENCODING": "ascii"})
    assert result.returncode == 1
    assert result.stdout.startswith(r"docs/caf\xe9.md:2: unicode-dash:")
