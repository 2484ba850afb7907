"""The site's `vllm` stand-ins tell the releases apart."""

import pytest

from tests.support import ROOT

STANDINS = "---\n".join(
    path.read_text() for path in sorted((ROOT / "docs/sphinx/standins").glob("vllm*.yaml"))
)
RUN = "docker run --device /dev/kfd --device /dev/dri"
OLD = f"{RUN} rocm/vllm:rocm7.0.0_vllm_0.11.1_20251103 vllm bench"
NEW = f"{RUN} rocm/vllm:any-later-tag vllm bench"


@pytest.mark.parametrize(
    ("has", "lacks", "words"),
    [
        (OLD, NEW, "latency --swap-space 16"),
        (OLD, NEW, "throughput --disable-log-requests"),
        (NEW, OLD, "throughput --random-input-len 128"),
        (NEW, OLD, "latency --attention-backend ROCM_ATTN"),
    ],
)
def test_a_flag_belongs_to_its_release(bare, has, lacks, words):
    assert bare.run(f"{has} {words}").returncode == 0
    assert "unknown option" in bare.error(f"{lacks} {words}")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("throughput --output-json org/model.json", "No such file"),
        ("latency --model meta-llama/Llama-3.1-8B-Instruct", "HF_TOKEN is not set"),
        ("serve --port 8001", "Connection refused"),
    ],
)
def test_what_would_fail_on_a_gpu(bare, words, message):
    assert message in bare.error(f"{NEW} {words}")
