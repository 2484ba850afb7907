"""Have Sphinx read a test project in this process, which is quicker than `load_plan`'s child."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from sphinxext.execdocs.extract.prose import ExtractProse
from sphinxext.execdocs.extract.store import findings_in, plan_of

MODELS = """\
image:
  tag: acme/app:1.2
  digest: sha256:aaaa
  components: {ROCm: 6.10, vLLM: 0.6.4}
models:
  - id: small
    name: Small One
    repo: acme/Small-8B
    family: Alpha
    gpus: 1
  - id: other
    name: Other <b>One</b>
    repo: other/Mid
    family: Beta
    gpus: 1
  - id: large
    name: Large One
    repo: acme/Large-70B
    family: Alpha
    gpus: 8
"""


class Reading:
    def __init__(self, project):
        out = project.folder / "read"
        with docutils_namespace():
            app = Sphinx(project.docs, project.docs, out, out, "dummy", None, None, None, True)
            app.add_transform(ExtractProse)
            app.builder.read()
        self.env, self.findings, self.plan = app.env, findings_in(app.env), plan_of(app.env)

    @property
    def reported(self):
        return [(Path(each.source).name, each.line, each.rule) for each in self.findings]

    @property
    def scenarios(self):
        assert self.findings == []
        return {scenario.id: scenario for scenario in self.plan.scenarios}

    @property
    def codes(self):
        return {id_: [step.code for step in each.steps] for id_, each in self.scenarios.items()}

    def doctree(self, docname="guide"):
        assert self.findings == []
        return self.env.get_doctree(docname)


def read(project, text, name="guide.rst"):
    """The project with this page in it, beside the models' data file."""
    if not (project.docs / "models.yaml").exists():
        project.write("models.yaml", MODELS)
    project.write(name, text)
    return Reading(project)
