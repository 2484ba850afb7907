image: ghcr.io/huggingface/text-generation-inference:*
source: huggingface/text-generation-inference docs/source/installation_amd.md at 07b0129
entrypoint: [text-generation-launcher]
---
command: text-generation-launcher
images: ["ghcr.io/huggingface/text-generation-inference:*"]
source: the same page, and ROCm/ROCm llm-inference-frameworks.rst at 0f80a3b06
options:
  --model-id: {required: true}
  --dtype: [float16, bfloat16]
  --num-shard: int
  -p --port: {type: int, default: 80}
does:
  - needs: device=/dev/kfd
  - serves: ${port}
    routes: {GET /health: "", POST /generate: "{}", POST /generate_stream: "data:{}"}
