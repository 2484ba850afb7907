from docutils import nodes

from sphinxext.execdocs.markup.nodes import Picker, Varying, note_of
from sphinxext.execdocs.plan import Metrics, Needs
from tests.reading import MODELS, read


def rows(doctree, index=0):
    table = list(doctree.findall(nodes.table))[index]
    return [[cell.astext() for cell in row.children] for row in table.findall(nodes.row)]


def links(doctree):
    return [node["refuri"] for node in doctree.findall(nodes.reference)]


def test_values_stay_text(project):
    nasty = """*a* `b <http://c>`_ --d "e" {{ image }} <i> |f| \\n"""
    project.write("models.yaml", f"v: '{nasty}'\nrows: [{{v: '{nasty}'}}]")
    page = """
        .. catalog:: models.yaml

        :value:`v`

        ``{{ v }}``

        .. code-block:: text

           {{ v }}

        .. data-table:: rows
    """
    doctree = read(project, page).doctree()
    assert doctree.astext().count(nasty) == 4
    assert links(doctree) == []


def test_values_in_titles_substitutions_and_links(project):
    page = """
        .. catalog:: /models.yaml
           :as: release

        .. |tag| replace:: :value:`release.image.tag`

        ROCm :value:`release.image.components.ROCm`
        ===========================================

        |tag| `card <https://example.org/{{release.models[0].repo}}>`__
    """
    reading = read(project, page)
    assert reading.env.titles["guide"].astext() == "ROCm 6.10"
    assert next(reading.doctree().findall(nodes.paragraph)).astext() == "acme/app:1.2 card"
    assert links(reading.doctree()) == ["https://example.org/acme/Small-8B"]


def test_myst_links_and_substitutions(project):
    project.configure(
        "myst_enable_extensions = ['substitution']\n"
        "myst_substitutions = {'t': '{value}`image.tag`'}"
    )
    page = "```{catalog} models.yaml\n```\n{{ t }} [a](https://example.org/{{image.tag}})"
    doctree = read(project, page, "guide.md").doctree()
    assert next(doctree.findall(nodes.paragraph)).astext() == "acme/app:1.2 a"
    assert links(doctree) == ["https://example.org/acme/app:1.2"]


def test_what_is_filled(project):
    project.write("run.sh", "echo {{ image.tag }}\n")
    project.write("plain.rst", ".. code-block:: shell\n\n   echo {{ image.tag }}")
    page = """
        .. catalog:: models.yaml
        .. highlight:: shell

        ::

           docker inspect -f '{{.Id}}' {{ image.tag }} ${#a[@]}

        .. exec-block:: shell
           :verbatim:

           echo {{ image.tag }}

        .. literalinclude:: run.sh
        .. literalinclude:: run.sh
           :verbatim:

        .. parsed-literal::

           echo *big* :value:`models[2].gpus` {{ models[2].id }}
    """
    reading = read(project, page)
    assert reading.codes == {
        "guide": [
            "docker inspect -f '{{.Id}}' acme/app:1.2 ${#a[@]}",
            "echo {{ image.tag }}",
            "echo acme/app:1.2",
            "echo {{ image.tag }}",
            "echo big 8 large",
        ],
        "plain": ["echo {{ image.tag }}"],
    }
    scenario = reading.scenarios["guide"]
    shown = [block.astext().strip() for block in reading.doctree().findall(nodes.literal_block)]
    assert shown == reading.codes["guide"]
    assert [step.template for step in scenario.steps[1:3]] == [None, "echo {{ image.tag }}"]
    assert [image.digest for image in scenario.images] == ["sha256:aaaa"]


def test_every_option_reaches_the_step(project):
    project.write("models.yaml", MODELS + "figures: {speed: 1.50}")
    page = """
        .. catalog:: models.yaml

        .. exec-block:: shell
           :requires: gpus={{ models[2].gpus }},
              root
           :optional:
           :hidden:
           :timeout: 1h30m
           :retries: 2
           :exit: 3
           :creates: {{ models[0].id }}/*.csv
           :background:
           :ready: test {{ models[0].name | quote }}
           :ignore: a, b
           :metrics: out.json
           :higher: speed, rate [a=1; b=2]
           :lower: time (ms)
           :reference: figures
           :tolerance: 5%
           :caption: Never seen

           serve

        .. exec-block:: shell
           :skip: It takes
              a week.
           :cleanup:

           wait
    """
    reading = read(project, page)
    first, second = reading.scenarios["guide"].steps
    assert (first.needs, first.optional, first.hidden) == (Needs(gpus=8, root=True), True, True)
    assert (first.timeout, first.retries, first.exit, first.ignore) == (5400, 2, 3, ("a", "b"))
    assert (first.creates, first.background, first.ready) == (
        "small/*.csv",
        True,
        "test 'Small One'",
    )
    assert first.metrics == Metrics(
        "out.json", ("speed", "rate [a=1; b=2]"), ("time (ms)",), (("speed", 1.5),), 0.05
    )
    assert (second.skip, second.cleanup, second.timeout) == ("It takes a week.", True, 600)
    assert reading.doctree().astext().strip() == "wait"


def test_model_table(project):
    page = """
        .. catalog:: models.yaml

        .. model-table::
           :columns: name, repo, gpus, gpus * 192 as "Memory, GB"
           :where: id != "other"
           :group-by: family
           :name: the-models
           :class: wide

        .. model-table::
    """
    doctree = read(project, page).doctree()
    assert rows(doctree) == [
        ["Name", "Repo", "GPUs", "Memory, GB"],
        ["Alpha", "", "", ""],
        ["Small One", "acme/Small-8B", "1", "192"],
        ["Large One", "acme/Large-70B", "8", "1536"],
    ]
    assert links(doctree)[0] == "https://huggingface.co/acme/Small-8B"
    assert next(doctree.findall(nodes.table))["ids"] == ["the-models"]
    assert rows(doctree, 1)[0] == ["Name", "Repo", "Family", "GPUs"]
    table = next(doctree.findall(nodes.table))
    assert "wide" in table["classes"]
    assert [column["colwidth"] for column in table.findall(nodes.colspec)] == [13, 18, 8, 14]
    assert [row["classes"] for row in table.findall(nodes.row)] == [[], ["execdocs-group"], [], []]


def test_a_column_may_follow_the_variant_lack_a_key_or_have_its_own_link(project):
    page = """
        .. variants:: n in [1, 2]
        .. model-table:: [{"repo": "a/b", "size": {"gb": 4}}, {"repo": "c/d"}]
           :columns: repo | link("https://example.org"), size.gb * n as GB
        .. model-table:: [{"repo": "a/b", "sizes": [{}]}, {"url": "https://example.org/b"}]
    """
    doctree = read(project, page).doctree()
    assert [rows(doctree, index)[1:] for index in (1, 2)] == [
        [["a/b", size], ["c/d", ""]] for size in "48"
    ]
    assert rows(doctree, 3)[0] == ["Repo"]
    assert links(doctree) == [*["https://example.org"] * 4, "https://huggingface.co/a/b"]


def test_a_table_of_files(project):
    project.write("data/0.10.yaml", "image: {tag: b}\nrelease_date: today")
    project.write("data/0.9.yaml", "image: {tag: a}")
    page = """
        .. catalog:: /data/*.yaml
           :as: releases

        .. data-table:: releases
           :columns: image.tag | code, release_date
    """
    reading = read(project, page)
    assert rows(reading.doctree()) == [["Tag", "Release date"], ["a", ""], ["b", "today"]]
    assert [image.tag for image in reading.plan.images] == ["a", "b"]


def test_docker_image(project):
    others = ["ubuntu:24.04", "ghcr.io/a/b:1", "localhost:5000/c", "<image>"]
    page = "".join(f".. docker-image:: {tag!r}\n" for tag in others)
    page += ".. docker-image:: {'tag': 'a', 'url': 'https://example.org'}\n"
    doctree = read(project, ".. catalog:: models.yaml\n.. docker-image::\n" + page).doctree()
    assert "sha256:aaaa" in doctree.astext()
    assert rows(doctree) == [["Component", "Version"], ["ROCm", "6.10"], ["vLLM", "0.6.4"]]
    assert links(doctree) == [
        "https://hub.docker.com/r/acme/app/tags?name=1.2",
        "https://hub.docker.com/_/ubuntu/tags?name=24.04",
        "https://ghcr.io/a/b",
        "https://localhost:5000/c",
        "https://hub.docker.com/search?q=%3Cimage%3E",
        "https://example.org",
    ]


def test_nested_groups_with_other_key_names(project):
    data = """
        bench:
          groups:
            - group: Alpha
              models: [{model: A 1, tag: a1, url: "https://example.org/a"}, {model: A 2, tag: a2}]
            - group: Beta
              models: [{model: B 1, tag: b1}]
    """
    project.write("models.yaml", data)
    page = """
        .. catalog:: models.yaml
        .. model-table:: bench.groups | unnest("models")
           :columns: model, group
        .. variants:: m in bench.groups | unnest("models")
           :id: tag
           :label: model
           :group: group
        .. code-block:: shell

           echo {{ m.group }}
    """
    reading = read(project, page)
    assert reading.codes == {
        "guide[a1]": ["echo Alpha"],
        "guide[a2]": ["echo Alpha"],
        "guide[b1]": ["echo Beta"],
    }
    assert links(reading.doctree()) == ["https://example.org/a"]


def test_pages_share_a_body_but_not_a_catalog(project):
    project.write(
        "body.txt", ".. when:: n > 1\n\n   .. code-block:: shell\n\n      echo {{ more }}"
    )
    project.write("old.yaml", "n: 1")
    project.write("new.json", '{"n": 2, "more": 1.50}')
    project.write("old.rst", ".. catalog:: old.yaml\n.. include:: body.txt")
    reading = read(project, ".. catalog:: new.json\n.. include:: body.txt")
    assert reading.codes == {"guide": ["echo 1.50"]}


def test_cells_of_each_kind(project):
    data = "rows: [{list: [a, b], map: {k: v}, web: 'https://example.org/a', none: ~}]"
    project.write("models.yaml", data)
    page = """
        .. catalog:: models.yaml
        .. data-table:: rows
           :columns: list, map, web, none
           :caption: All kinds
        .. data-table:: rows
           :where: none
    """
    doctree = read(project, page).doctree()
    assert rows(doctree)[1] == ["a, b", "k: v", "https://example.org/a", ""]
    assert links(doctree) == ["https://example.org/a"]
    assert doctree.astext().startswith("All kinds")
    assert doctree.astext().endswith("No entries.")


def test_a_table_that_varies_stands_once_for_each_different_result(project):
    page = """
        .. catalog:: models.yaml
        .. variants:: model in models
        .. data-table:: models
           :columns: id
           :where: family == model.family
           :name: kin
    """
    doctree = read(project, page).doctree()
    shown = [each["execdocs_shown"].variants for each in doctree.ids["kin"].children]
    assert shown == [("small", "large"), ("other",)]
    assert (rows(doctree, 1), rows(doctree, 2)) == (
        [["ID"], ["small"], ["large"]],
        [["ID"], ["other"]],
    )


def test_a_caption_and_a_link_follow_the_variant(project):
    page = """
        .. variants:: n in [1, 2]
        .. exec-block:: shell
           :when: n == 2
           :caption: Only :value:`n`

           echo {{ n }}

        `Card <https://example.org/{{n}}>`__
    """
    doctree = read(project, page).doctree()
    block = next(doctree.findall(nodes.literal_block))
    assert block.parent.parent["execdocs_shown"].variants == ("2",)
    assert block.parent[0].astext() == "Only 2"
    assert block.rawsource == "echo 2"  # or Sphinx would not highlight it
    urls = next(doctree.findall(nodes.reference))["execdocs_target"].urls
    assert urls == {"1": "https://example.org/1", "2": "https://example.org/2"}


def test_an_included_file_has_the_language_of_its_code_option(project):
    project.write("a.py", "print(1)")
    [step] = read(project, ".. include:: a.py\n   :code: python").scenarios["guide"].steps
    assert (step.language, step.code) == ("python", "print(1)")


def test_a_picker_lists_the_values_that_differ_for_formats_with_no_script(project):
    data = """
        items:
        - {id: a, name: A, same: 1, unused: 1, flags: [-x, y z], deep: {k: [1]}}
        - {id: b, name: B, same: 1, unused: 2, flags: [], deep: null}
    """
    project.write("models.yaml", data)
    page = """
        .. catalog:: models.yaml
        .. variants:: gpu_kind in items

        :value:`[gpu_kind.name, gpu_kind.same, gpu_kind.flags, gpu_kind.deep] | length`
    """
    doctree = read(project, page).doctree()
    notice = "GPU kind shown here: A. For another, use its values from this table."
    assert doctree.astext().startswith(notice)
    assert rows(doctree) == [
        ["GPU kind", "Flags", "Deep"],
        ["A", "-x 'y z'", '{"k": [1]}'],
        ["B", "", ""],
    ]


def test_a_picker_of_one_has_no_table(project):
    [node] = read(project, ".. variants:: n in [{'id': 1}]\n   :caption: Size").doctree().children
    assert (node.astext(), note_of(node, Picker).caption) == ("Size shown here: 1.", "Size")


def test_each_variants_text_is_noted_where_it_differs(project):
    page = """
        .. variants:: n in [1, 22]

        ``{{ 333 }} a {{ n }} b {{ n * 2 }}`` :value:`n | code` :value:`n`
        `card <https://example.org/{{3}}>`__
    """
    paragraph = read(project, page).doctree()[-1]
    noted = [each for each in paragraph.findall(nodes.Element) if note_of(each, Varying)]
    texts = [note_of(each, Varying).text(each.astext(), "22") for each in noted]
    assert texts == ["333 a 22 b 44", "22", "22"]
    assert len(note_of(noted[0], Varying).slots) == 2
    assert [isinstance(each[0], nodes.literal) for each in noted[1:]] == [True, False]
    assert "execdocs_target" not in next(paragraph.findall(nodes.reference))


def test_braces_in_raw_markup_and_in_data_are_not_prose(project):
    project.write("models.yaml", "rows: [{a: '{{ rows }}'}]")
    page = ".. catalog:: models.yaml\n.. data-table:: rows\n.. raw:: html\n\n   {{ rows }}\n"
    assert read(project, page).doctree().astext().count("{{ rows }}") == 2


def test_a_page_depends_on_its_data_and_schema(project):
    project.write("schema.json", "{}")
    reading = read(project, ".. catalog:: models.yaml\n   :schema: schema.json")
    names = {str(path).rpartition("/")[2] for path in reading.env.dependencies["guide"]}
    assert names == {"models.yaml", "schema.json"}
    assert len(reading.plan.repositories) == 3
