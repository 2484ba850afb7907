import pytest

from sphinxext.execdocs.hosts.abilities import unmet
from sphinxext.execdocs.hosts.gpus import find_gpus
from sphinxext.execdocs.plan import Needs


def why_not(requires, allow_root=False):
    return unmet(Needs.parse(requires), allow_root=allow_root)


def test_eight_mi300x(simulate):
    simulate()
    gpus = find_gpus()
    assert [gpu.render_node for gpu in gpus] == [f"/dev/dri/renderD{m}" for m in range(128, 185, 8)]
    assert {(gpu.product, gpu.arch, gpu.partition) for gpu in gpus} == {("MI300X", "gfx942", "SPX")}
    assert why_not("gpus=8, arch=gfx942") is None
    assert why_not("gpus=9") == "needs 9 GPUs; this host has 8 x MI300X (gfx942, SPX, 192 GiB)"


def test_partitions_are_counted_as_rocm_counts_them(simulate):
    simulate(partition="CPX").use(1, 0.5)
    gpus = find_gpus()
    assert [gpu.minor for gpu in gpus] == list(range(128, 192))
    assert len({gpu.card for gpu in gpus}) == 8
    assert (gpus[9].partition, gpus[9].memory_in_use()) == ("CPX", 0.5)
    assert why_not("vram=180G").endswith("64 x MI300X (gfx942, CPX, 24 GiB)")


def test_unreadable_nodes_take_no_number(simulate):
    topology = simulate(3)
    topology.hide(0)
    (topology.nodes[0] / "properties").write_text("simd_count 0\nname cpu\n\n")
    assert [(gpu.ordinal, gpu.minor) for gpu in find_gpus()] == [(0, 136), (1, 144)]


def test_no_gpu_and_no_driver(simulate):
    assert why_not("gpus=1") == "needs 1 GPU; this host has no AMD GPU"
    simulate(0)
    assert find_gpus() == []


@pytest.mark.parametrize(
    ("version", "arch"), [(90010, "gfx90a"), (90500, "gfx950"), (110501, "gfx1151")]
)
def test_an_unknown_product_goes_by_its_architecture(simulate, version, arch):
    simulate(1).add_card(device_id=1, version=version)
    assert find_gpus()[1].product == arch
    assert why_not(f"arch={arch}") is None
    assert why_not(f"arch={arch}, gpus=2").startswith(f"needs 2 {arch} GPUs;")


@pytest.mark.parametrize(
    ("device_id", "product"), [(0x74B9, "MI325X VF"), (0x74A9, "MI300X HF"), (0x74BD, "MI300X HF")]
)
def test_cards_of_one_architecture_go_by_their_own_names(simulate, device_id, product):
    simulate(0).add_card(device_id=device_id)
    assert find_gpus()[0].product == product


@pytest.mark.parametrize("vram", [206141652992, 205822885888])
def test_a_card_meets_the_size_on_its_data_sheet(simulate, vram):
    simulate(0).add_card(vram=vram)
    assert why_not("vram=192G") is None
    assert why_not("vram=200G").startswith("needs 1 GPU with 200 GiB")


@pytest.mark.parametrize(
    ("listing", "ordinals"),
    [
        ("5, 2", [5, 2]),
        ("", []),
        ("1,9,2", [1]),
        ("1,1,2", [1]),
        ("-1", []),
        ("GPU-abcd000000000003,0", [3, 0]),
        ("GPU-abcd", []),
    ],
)
def test_rocr_visible_devices(simulate, monkeypatch, listing, ordinals):
    simulate()
    monkeypatch.setenv("ROCR_VISIBLE_DEVICES", listing)
    assert [gpu.ordinal for gpu in find_gpus()] == ordinals


def test_needs_other_than_gpus(monkeypatch):
    monkeypatch.setenv("SET", "1")
    monkeypatch.setenv("EMPTY", "")
    assert why_not("env=SET, command=sh, root, live, port=80", allow_root=True) is None
    assert "--execdocs-allow=root" in why_not("root")
    assert "reboot" in why_not("reboot", allow_root=True)
    assert why_not("env=EMPTY, command=no-such-tool") == (
        "needs the environment variable EMPTY; needs the command no-such-tool"
    )
