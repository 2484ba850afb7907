# The image: AMD-Ecosystem/ai-ecosystem docs/data/docker-tags/sglang.yaml at e567a68.
# The large models' flags: SemiAnalysisAI/InferenceX at 843c625, benchmarks/single_node/
# fixed_seq_len/{dsr1,qwen3.5}_fp8_mi300x.sh, written for SGLang 0.5.12. --cuda-graph-max-bs has
# since become --cuda-graph-max-bs-decode, which the page sets. The small model has none.
# --trust-remote-code is left out, since SGLang's Transformers has both models.
image:
  tag: rocm/sgl-dev:v0.5.15.post1-ubuntu24.04-py3.14-rocm10.0.0
  components: {ROCm: 10.0.0, SGLang: 0.5.15.post1, Python: 3.14}

# By the ids in models.yaml.
flags:
  llama-3.1-8b: []
  deepseek-r1: [--attention-backend, aiter, --kv-cache-dtype, fp8_e4m3,
    --mem-fraction-static, 0.8, --chunked-prefill-size, 131072, --max-prefill-tokens, 131072,
    --num-continuous-decode-steps, 4]
  qwen3.5-397b-a17b_fp8: [--attention-backend, aiter,
    --enable-aiter-allreduce-fusion, --mem-fraction-static, 0.75, --max-prefill-tokens, 32768,
    --tokenizer-worker-num, 6, --scheduler-recv-interval, 30]
