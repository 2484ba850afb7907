# The size and shape of every model that a guide names, by its repository.

# `context` is the longest request, in tokens. `layers` lists those that keep a cache, by kind.
# Source: the copies of each config.json in ai-dynamo/aiconfigurator at 095f58a51,
# aic-core/src/aiconfigurator_core/model_configs/. Where it has only another precision or the base
# model, that is used. Llama 3.3 70B takes the shape of Llama 3.1 70B, and Kimi K2 Thinking that of
# Kimi K2.5. MiniMax M2.7 has the context of its recipe, which is that of M2.5.
shapes:
  deepseek-v3:
    context: 163840
    layers: [{kind: latent, count: 61, width: 576}]
  gemma-4-26b:
    context: 262144
    layers:
      - {kind: full, count: 5, heads: 2, width: 1024}
      - {kind: sliding, count: 25, heads: 8, width: 512, window: 1024}
  gemma-4-31b:
    context: 262144
    layers:
      - {kind: full, count: 10, heads: 4, width: 1024}
      - {kind: sliding, count: 50, heads: 16, width: 512, window: 1024}
  # The other 57 layers share an index. An entry is 128 bytes of FP8 and a scale of 4.
  glm-5-2:
    context: 1048576
    layers:
      - {kind: latent, count: 78, width: 576}
      - {kind: index, count: 21, bytes: 132}
  gpt-oss-20b:
    context: 131072
    layers:
      - {kind: full, count: 12, heads: 8, width: 128}
      - {kind: sliding, count: 12, heads: 8, width: 128, window: 128}
  gpt-oss-120b:
    context: 131072
    layers:
      - {kind: full, count: 18, heads: 8, width: 128}
      - {kind: sliding, count: 18, heads: 8, width: 128, window: 128}
  kimi-k2:
    context: 262144
    layers: [{kind: latent, count: 61, width: 576}]
  llama-8b:
    context: 131072
    layers: [{kind: full, count: 32, heads: 8, width: 256}]
  llama-70b:
    context: 131072
    layers: [{kind: full, count: 80, heads: 8, width: 256}]
  mimo-v2-flash:
    context: 262144
    layers:
      - {kind: full, count: 9, heads: 4, width: 320}
      - {kind: sliding, count: 39, heads: 8, width: 320, window: 128}
  minimax-m2:
    context: 196608
    layers: [{kind: full, count: 62, heads: 8, width: 256}]
  # An entry of the index is 128 numbers of 16 bits.
  minimax-m3:
    context: 1048576
    layers:
      - {kind: full, count: 60, heads: 4, width: 256}
      - {kind: index, count: 57, bytes: 256}
  qwen3-coder:
    context: 262144
    layers: [{kind: full, count: 62, heads: 8, width: 256}]
  qwen3-5-397b:
    context: 262144
    layers:
      - {kind: full, count: 15, heads: 2, width: 512}
      - {kind: linear, count: 45, key_heads: 16, value_heads: 64, head_size: 128, kernel: 4}
  qwen3-6-35b:
    context: 262144
    layers:
      - {kind: full, count: 10, heads: 2, width: 512}
      - {kind: linear, count: 30, key_heads: 16, value_heads: 32, head_size: 128, kernel: 4}

# `gb` is the size of the weights: the parameters, from the model's name or else its publisher,
# times the bytes in which most are stored. DeepSeek's count includes the layer for speculative
# decoding. These mix precisions, so they are not computed:
# - Kimi: vllm-project/recipes at 8959cf6. K2 Thinking has the shape and precision of K2.5.
# - GPT OSS: as vLLM loaded it in llm-d/llm-d-benchmark at 2593348,
#   config_explorer/empirical-vllm-memory-results.md.
checkpoints:
  amd/Llama-3.1-405B-Instruct-FP8-KV: {gb: 405}
  amd/Llama-3.1-70B-Instruct-FP8-KV: {gb: 70}
  amd/Llama-3.1-8B-Instruct-FP8-KV: {gb: 8}
  amd/Llama-3.3-70B-Instruct-FP8-KV: {gb: 70}
  amd/Meta-Llama-3.1-405B-Instruct-FP8-KV: {gb: 405}
  amd/Meta-Llama-3.1-70B-Instruct-FP8-KV: {gb: 70}
  amd/Meta-Llama-3.1-8B-Instruct-FP8-KV: {gb: 8}
  amd/Mixtral-8x22B-Instruct-v0.1-FP8-KV: {gb: 141}
  amd/Mixtral-8x7B-Instruct-v0.1-FP8-KV: {gb: 47}
  core42/jais-13b-chat: {gb: 52}
  core42/jais-30b-chat-v3: {gb: 120}
  deepseek-ai/DeepSeek-R1-0528: {gb: 685, shape: deepseek-v3}
  deepseek-ai/DeepSeek-V3.1: {gb: 685, shape: deepseek-v3}
  google/gemma-4-26B-A4B-it: {gb: 52, shape: gemma-4-26b}
  google/gemma-4-31B-it: {gb: 62, shape: gemma-4-31b}
  google/gemma-4-E4B-it: {gb: 16}
  JetBrains/Mellum2-12B-A2.5B-Instruct: {gb: 24}
  meta-llama/Llama-2-70b-chat-hf: {gb: 140}
  meta-llama/Llama-2-7b-chat-hf: {gb: 14}
  meta-llama/Llama-3.1-405B-Instruct: {gb: 810}
  meta-llama/Llama-3.1-8B-Instruct: {gb: 16, shape: llama-8b}
  meta-llama/Llama-3.3-70B-Instruct: {gb: 140, shape: llama-70b}
  meta-llama/Llama-4-Maverick-17B-128E-Instruct: {gb: 804}
  meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8: {gb: 402}
  meta-llama/Llama-4-Scout-17B-16E-Instruct: {gb: 218}
  meta-llama/Meta-Llama-3.1-405B-Instruct: {gb: 810}
  meta-llama/Meta-Llama-3.1-70B-Instruct: {gb: 140}
  meta-llama/Meta-Llama-3.1-8B-Instruct: {gb: 16}
  meta-models/Muse-Glimmer-30B: {gb: 59}
  microsoft/phi-4: {gb: 28}
  MiniMaxAI/MiniMax-M2.5: {gb: 230, shape: minimax-m2}
  MiniMaxAI/MiniMax-M2.7: {gb: 230, shape: minimax-m2}
  MiniMaxAI/MiniMax-M3: {gb: 854, shape: minimax-m3}
  mistralai/Mistral-7B-Instruct-v0.3: {gb: 15}
  mistralai/Mixtral-8x22B-Instruct-v0.1: {gb: 282}
  mistralai/Mixtral-8x7B-Instruct-v0.1: {gb: 93}
  moonshotai/Kimi-K2-Thinking: {gb: 595, shape: kimi-k2}
  moonshotai/Kimi-K2.5: {gb: 595, shape: kimi-k2}
  moonshotai/Kimi-K2.6: {gb: 595, shape: kimi-k2}
  moonshotai/Kimi-K2.7-Code: {gb: 595, shape: kimi-k2}
  openai/gpt-oss-120b: {gb: 69, shape: gpt-oss-120b}
  openai/gpt-oss-20b: {gb: 14, shape: gpt-oss-20b}
  poolside/Laguna-XS.2: {gb: 66}
  Qwen/Qwen2-72B-Instruct: {gb: 144}
  Qwen/Qwen2-7B-Instruct: {gb: 15}
  Qwen/Qwen3-235B-A22B: {gb: 470}
  Qwen/Qwen3-235B-A22B-FP8: {gb: 235}
  Qwen/Qwen3-235B-A22B-Thinking-2507: {gb: 470}
  Qwen/Qwen3-235B-A22B-Thinking-2507-FP8: {gb: 235}
  Qwen/Qwen3-30B-A3B: {gb: 60}
  Qwen/Qwen3-30B-A3B-FP8: {gb: 30}
  Qwen/Qwen3-30B-A3B-Thinking-2507: {gb: 60}
  Qwen/Qwen3-30B-A3B-Thinking-2507-FP8: {gb: 30}
  Qwen/Qwen3-32B: {gb: 64}
  Qwen/Qwen3-8B: {gb: 16}
  Qwen/Qwen3-Coder-480B-A35B-Instruct: {gb: 960, shape: qwen3-coder}
  Qwen/Qwen3.5-397B-A17B: {gb: 794}
  Qwen/Qwen3.5-397B-A17B-FP8: {gb: 397, shape: qwen3-5-397b}
  Qwen/Qwen3.6-35B-A3B-FP8: {gb: 35, shape: qwen3-6-35b}
  tencent/Hy3: {gb: 590}
  XiaomiMiMo/MiMo-V2-Flash: {gb: 309, shape: mimo-v2-flash}
  zai-org/GLM-4.7: {gb: 716}
  zai-org/GLM-5.2-FP8: {gb: 743, shape: glm-5-2}
