"""A simulated /sys with AMD GPUs, for EXECDOCS_SYSFS."""

MI300X_VRAM = 206141652992  # 16 MiB short of 192 GiB, as real cards report
PARTITIONS = {"SPX": 1, "DPX": 2, "QPX": 4, "CPX": 8}


class Topology:
    """Two CPU nodes, then `cards` MI300X. Pass `.env` to a run."""

    def __init__(self, folder, cards=8, partition="SPX"):
        self.folder = folder
        self.env = {"EXECDOCS_SYSFS": str(folder)}
        self.nodes = []
        self.cards = []
        for _ in range(2):
            self._node({"cpu_cores_count": 96, "simd_count": 0, "drm_render_minor": 0}, 0, 2**40)
        for _ in range(cards):
            self.add_card(partition)

    def add_card(self, partition="SPX", device_id=0x74A1, version=90402, vram=MI300X_VRAM):
        number, parts = len(self.cards), PARTITIONS[partition]
        minor = 128 + 8 * number
        device = self.folder / f"class/drm/renderD{minor}/device"
        self.cards.append((device, vram))
        _write(device / "mem_info_vram_total", vram)
        _write(device / "current_compute_partition", partition)
        self.use(number, 0.001)
        for part in range(parts):
            properties = {
                "cpu_cores_count": 0,
                "simd_count": 1216 // parts,
                "gfx_target_version": version,
                "vendor_id": 0x1002,
                "device_id": device_id,
                "location_id": (5 + 16 * number) << 8 | part,
                "domain": 0,
                "drm_render_minor": minor + part,
                "local_mem_size": 0,
                "unique_id": 0xABCD000000000000 + number,
                "num_xcc": 8 // parts,
            }
            self._node(properties, 1, vram // parts)

    def use(self, card, share):
        """Have some process take a share of a card's memory."""
        device, vram = self.cards[card]
        _write(device / "draft", int(vram * share))
        (device / "draft").replace(device / "mem_info_vram_used")

    def hide(self, gpu):
        """Make a node fail to read, even for root, as in a container not given that GPU."""
        properties = self.nodes[2 + gpu] / "properties"
        properties.unlink()
        properties.mkdir()

    def _node(self, properties, heap_type, size):
        node = self.folder / f"class/kfd/kfd/topology/nodes/{len(self.nodes)}"
        self.nodes.append(node)
        _write(node / "properties", "\n".join(f"{k} {v}" for k, v in properties.items()))
        _write(node / "mem_banks/0/properties", f"heap_type {heap_type}\nsize_in_bytes {size}")


def _write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{value}\n")
