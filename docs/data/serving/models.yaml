# Source: vllm-project/recipes at 8959cf6 (Apache-2.0), models/RECIPE.yaml. Each model is marked
# `mi300x: verified` there. Its settings are the recipe's base arguments and AMD overrides, with the
# GPU count and the checkpoint of the recipe's MI300X example where it has one. Models that also
# read images get the recipe's text-only flag. A variable that would only turn on what
# AITER turns on anyway is left out.
# Three things differ from the recipes:
# - A lossy all-reduce is not in `env`. `quick_reduce` offers it to the reader.
# - Only Kimi and MiMo get --trust-remote-code. Kimi's tokenizer is code in its repository. vLLM
#   reads MiMo's `rope_theta`, which Transformers' own class drops. For the others, Transformers
#   5.16.1, the oldest that this vLLM takes, has the class. No recipe pins a revision.
# - Qwen3.5 gets AITER and its attention, as measured in vllm-project/vllm issue 56945.
# GPT OSS's reasoning parser is the one that vLLM picks by itself.
# `gsm8k`: the pass marks in SemiAnalysisAI/InferenceX utils/evals/thresholds.yaml at 843c625.
models:
  - id: gpt-oss-20b
    name: GPT OSS 20B
    family: GPT OSS
    repo: openai/gpt-oss-20b
    gpus: 1
    flags: [--attention-backend, ROCM_AITER_UNIFIED_ATTN, --block-size, 64,
      --gpu-memory-utilization, 0.95, --compilation-config,
      '{"pass_config": {"fuse_rope_kvcache": true}, "use_inductor_graph_partition": true}']
    env:
      VLLM_ROCM_USE_AITER: 1
      HSA_NO_SCRATCH_RECLAIM: 1
      AMDGCN_USE_BUFFER_OPS: 0
    tools: openai
    reasoning: openai_gptoss
  - id: gpt-oss-120b
    name: GPT OSS 120B
    family: GPT OSS
    repo: openai/gpt-oss-120b
    gpus: 8
    flags: [--attention-backend, ROCM_AITER_UNIFIED_ATTN, --block-size, 64,
      --gpu-memory-utilization, 0.95, --compilation-config,
      '{"pass_config": {"fuse_rope_kvcache": true}, "use_inductor_graph_partition": true}']
    env:
      VLLM_ROCM_USE_AITER: 1
      HSA_NO_SCRATCH_RECLAIM: 1
      AMDGCN_USE_BUFFER_OPS: 0
    quick_reduce: INT4
    tools: openai
    reasoning: openai_gptoss
    gsm8k: 0.91
  - id: deepseek-r1
    name: DeepSeek R1 0528 FP8
    family: DeepSeek
    repo: deepseek-ai/DeepSeek-R1-0528
    recipe: deepseek-ai/DeepSeek-R1
    gpus: 8
    flags: [--enable-expert-parallel]
    env: {VLLM_ROCM_USE_AITER: 1, SAFETENSORS_FAST_GPU: 1}
    tools: deepseek_v3
    template: tool_chat_template_deepseekr1.jinja
    reasoning: deepseek_r1
    gsm8k: 0.91
  - id: deepseek-v3.1
    name: DeepSeek V3.1 FP8
    family: DeepSeek
    repo: deepseek-ai/DeepSeek-V3.1
    gpus: 8
    flags: [--enable-expert-parallel]
    env: {VLLM_ROCM_USE_AITER: 1, SAFETENSORS_FAST_GPU: 1}
    tools: deepseek_v31
    template: tool_chat_template_deepseekv31.jinja
    reasoning: deepseek_v3
    thinking: {thinking: true}
  - id: gemma-4-e4b
    name: Gemma 4 E4B
    family: Gemma
    repo: google/gemma-4-E4B-it
    recipe: Google/gemma-4-E4B-it
    gpus: 1
    flags: [--language-model-only]
    env: {}
    tools: gemma4
    template: tool_chat_template_gemma4.jinja
    reasoning: gemma4
    thinking: {enable_thinking: true}
  - id: gemma-4-26b-a4b
    name: Gemma 4 26B A4B
    family: Gemma
    repo: google/gemma-4-26B-A4B-it
    recipe: Google/gemma-4-26B-A4B-it
    gpus: 1
    flags: [--language-model-only]
    env: {}
    tools: gemma4
    template: tool_chat_template_gemma4.jinja
    reasoning: gemma4
    thinking: {enable_thinking: true}
  - id: gemma-4-31b
    name: Gemma 4 31B
    family: Gemma
    repo: google/gemma-4-31B-it
    recipe: Google/gemma-4-31B-it
    gpus: 1
    flags: [--language-model-only]
    env: {}
    tools: gemma4
    template: tool_chat_template_gemma4.jinja
    reasoning: gemma4
    thinking: {enable_thinking: true}
  - id: glm-4.7
    name: GLM 4.7
    family: GLM
    repo: zai-org/GLM-4.7
    gpus: 8
    flags: [--gpu-memory-utilization, 0.9, --no-enable-prefix-caching]
    env: {SAFETENSORS_FAST_GPU: 1}
    tools: glm47
    reasoning: glm45
  - id: glm-5.2_fp8
    name: GLM 5.2 FP8
    family: GLM
    repo: zai-org/GLM-5.2-FP8
    recipe: zai-org/GLM-5.2
    gpus: 8
    flags: [--kv-cache-dtype, fp8_e4m3, --linear-backend, aiter, --moe-backend, aiter,
      --gpu-memory-utilization, 0.80, --max-num-seqs, 32]
    env: {VLLM_ROCM_USE_AITER: 1, VLLM_ROCM_USE_AITER_FUSION_SHARED_EXPERTS: 1}
    context: 524288
    tools: glm47
    reasoning: glm45
  - id: kimi-k2-thinking
    name: Kimi K2 Thinking
    family: Kimi
    repo: moonshotai/Kimi-K2-Thinking
    gpus: 8
    flags: [--trust-remote-code, --no-enable-prefix-caching]
    env: {SAFETENSORS_FAST_GPU: 1}
    tools: kimi_k2
    reasoning: kimi_k2
  - id: kimi-k2.5
    name: Kimi K2.5
    family: Kimi
    repo: moonshotai/Kimi-K2.5
    gpus: 8
    flags: [--trust-remote-code, --language-model-only]
    env: {VLLM_ROCM_USE_AITER: 1}
    quick_reduce: INT4
    tools: kimi_k2
    reasoning: kimi_k2
    gsm8k: 0.90
  - id: kimi-k2.6
    name: Kimi K2.6
    family: Kimi
    repo: moonshotai/Kimi-K2.6
    gpus: 8
    flags: [--trust-remote-code, --language-model-only]
    env: {VLLM_ROCM_USE_AITER: 1}
    quick_reduce: INT4
    tools: kimi_k2
    reasoning: kimi_k2
  - id: kimi-k2.7-code
    name: Kimi K2.7 Code
    family: Kimi
    repo: moonshotai/Kimi-K2.7-Code
    gpus: 8
    flags: [--trust-remote-code, --language-model-only]
    env: {VLLM_ROCM_USE_AITER: 1}
    quick_reduce: INT4
    tools: kimi_k2
    reasoning: kimi_k2
  - id: llama-3.1-8b
    name: Llama 3.1 8B
    family: Llama
    repo: meta-llama/Llama-3.1-8B-Instruct
    gated: true
    gpus: 1
    flags: []
    env: {VLLM_ROCM_USE_AITER: 1}
  - id: llama-3.3-70b
    name: Llama 3.3 70B
    family: Llama
    repo: meta-llama/Llama-3.3-70B-Instruct
    gated: true
    gpus: 1
    flags: []
    env: {VLLM_ROCM_USE_AITER: 1}
  - id: minimax-m2.5
    name: MiniMax M2.5
    family: MiniMax
    repo: MiniMaxAI/MiniMax-M2.5
    gpus: 2
    flags: [--attention-backend, ROCM_AITER_FA]
    env: {VLLM_ROCM_USE_AITER: 1, VLLM_ROCM_SHUFFLE_KV_CACHE_LAYOUT: 1}
    tools: minimax_m2
    reasoning: minimax_m2
    gsm8k: 0.92
  - id: minimax-m2.7
    name: MiniMax M2.7
    family: MiniMax
    repo: MiniMaxAI/MiniMax-M2.7
    gpus: 2
    flags: [--attention-backend, ROCM_AITER_FA]
    env: {VLLM_ROCM_USE_AITER: 1, VLLM_ROCM_SHUFFLE_KV_CACHE_LAYOUT: 1}
    tools: minimax_m2
    reasoning: minimax_m2
  - id: minimax-m3
    name: MiniMax M3
    family: MiniMax
    repo: MiniMaxAI/MiniMax-M3
    gpus: 8
    flags: [--language-model-only, --block-size, 128, --attention-backend, TRITON_ATTN]
    env: {VLLM_USE_BREAKABLE_CUDAGRAPH: 0, VLLM_ROCM_USE_AITER_FUSION_SHARED_EXPERTS: 1}
    tools: minimax_m3
    reasoning: minimax_m3
    thinking: {thinking_mode: enabled}
  - id: qwen3-coder-480b-a35b
    name: Qwen3 Coder 480B A35B
    family: Qwen
    repo: Qwen/Qwen3-Coder-480B-A35B-Instruct
    gpus: 8
    flags: [--enable-expert-parallel]
    env: {VLLM_ROCM_USE_AITER: 1}
    context: 32000
    tools: qwen3_coder
  - id: qwen3.5-397b-a17b_fp8
    name: Qwen3.5 397B A17B FP8
    family: Qwen
    repo: Qwen/Qwen3.5-397B-A17B-FP8
    recipe: Qwen/Qwen3.5-397B-A17B
    gpus: 8
    flags: [--language-model-only, --attention-backend, ROCM_AITER_UNIFIED_ATTN]
    env: {VLLM_ROCM_USE_AITER: 1}
    tools: qwen3_coder
    reasoning: qwen3
    gsm8k: 0.94
  - id: qwen3.6-35b-a3b_fp8
    name: Qwen3.6 35B A3B FP8
    family: Qwen
    repo: Qwen/Qwen3.6-35B-A3B-FP8
    recipe: Qwen/Qwen3.6-35B-A3B
    gpus: 1
    flags: [--language-model-only]
    env: {VLLM_ROCM_USE_AITER: 1}
    tools: qwen3_coder
    reasoning: qwen3
  - id: hy3
    name: Hy3
    family: Others
    repo: tencent/Hy3
    gpus: 8
    flags: [--attention-backend, ROCM_AITER_FA, --gpu-memory-utilization, 0.90]
    env:
      VLLM_ROCM_USE_AITER: 1
      VLLM_ROCM_USE_AITER_MOE: 0
    quick_reduce: INT4
    tools: hy_v3
    reasoning: hy_v3
    thinking: {reasoning_effort: high}
  - id: laguna-xs.2
    name: Laguna XS.2
    family: Others
    repo: poolside/Laguna-XS.2
    gpus: 1
    flags: []
    env: {}
    tools: poolside_v1
    reasoning: poolside_v1
    thinking: {enable_thinking: true}
  - id: mellum2-12b-a2.5b
    name: Mellum2 12B A2.5B
    family: Others
    repo: JetBrains/Mellum2-12B-A2.5B-Instruct
    gpus: 1
    flags: []
    env: {}
    tools: hermes
  - id: mimo-v2-flash
    name: MiMo V2 Flash
    family: Others
    repo: XiaomiMiMo/MiMo-V2-Flash
    gpus: 4
    flags: [--trust-remote-code, --generation-config, vllm, --gpu-memory-utilization, 0.9]
    env: {VLLM_ROCM_USE_AITER: 0}
    tools: qwen3_xml
    reasoning: qwen3
    thinking: {enable_thinking: true}
  - id: muse-glimmer-30b
    name: Muse Glimmer 30B
    family: Others
    repo: meta-models/Muse-Glimmer-30B
    gpus: 1
    flags: [--generation-config, auto, --attention-backend, ROCM_AITER_FA]
    env: {VLLM_ROCM_USE_AITER: 1}
    tools: muse_glimmer
    reasoning: muse_glimmer
