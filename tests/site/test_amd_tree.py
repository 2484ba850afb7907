"""The guides can be laid over ROCm/ROCm at the commit that about.md names."""

import re

from sphinx.util.inventory import InventoryFile

WORKLOAD = "how-to/tuning-guides/mi300x/workload"
# The labels in the pages that ours replace, to which AMD's remaining pages refer at 17d04124c.
REFERRED_TO = """
    assembly-analysis autotunable-kernel-config compute-kernel-occ mlir-analysis omniperf omnitrace
    profiling-start profiling-tools pytorch-profiler rocprof rocr-debug-agent torchinductor-tuning
    triton-kernel-performance-optimization tunableop
""".split()


def test_amds_references_lead_to_a_section_with_a_title(site):
    inventory = InventoryFile.loads((site / "objects.inv").read_bytes(), uri="")
    for label in (f"mi300x-{name}" for name in REFERRED_TO):
        assert inventory["std:label", label].uri == f"{WORKLOAD}.html#{label}"


def test_no_guide_links_to_a_page_that_stays_behind(site):
    guides = site / "how-to"
    for page in guides.rglob("*.html"):
        article = page.read_text().split("<article")[1].split("</article>")[0]
        links = re.findall(r'class="reference internal" href="([^"#]+)([^"]*)', article)
        # A stamp links to the commands for a run only on a site that has a page of them.
        for target in (target for target, anchor in links if not anchor.startswith("#run-")):
            assert (page.parent / target).resolve().is_relative_to(guides.resolve()), (page, target)
