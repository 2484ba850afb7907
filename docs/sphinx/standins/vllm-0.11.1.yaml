# Drafted with `execdocs standin draft`. The types and defaults are those of vLLM's own parser.
# The result files hold real keys and no figures, so that nothing here looks like a measurement.
command: vllm
images: ["rocm/vllm:*vllm_0.11.1_*"]
source: the vLLM 0.11.1 wheel on PyPI, `vllm COMMAND --help=all`
help: --help=all
style: loose
options:
  -h --help: {bare: true, anywhere: true}
  -v --version: switch
does:
  - {prints: "0.11.1", if: version}
commands:
  serve:
    arguments: {model_tag: {required: false}}
    does:
      - &gpu
        then:
          - needs: device=/dev/kfd
          - needs: device=/dev/dri
          - {needs: env=HF_TOKEN, if: model=meta-llama/*, unless: hf_token}
      - {needs: env=HF_TOKEN, if: model_tag=meta-llama/*, unless: hf_token}
      - serves: ${port}
        routes:
          GET /health: ""
          GET /metrics: ""
          GET /version: '{"version": "0.11.1"}'
          GET /v1/models: '{"object": "list", "data": [{"id": "${model_tag}${model}"}]}'
          POST /v1/completions: '{"object": "text_completion", "choices": [{"text": ""}]}'
          POST /v1/chat/completions: >-
            {"object": "chat.completion", "choices": [{"message": {"content": ""}}]}
    options:
      -asc --api-server-count: int
      --config: file
      --[no-]disable-log-requests: switch
      --[no-]enable-log-requests: switch
      --headless: switch
      --[no-]allow-credentials: switch
      --allowed-headers: json
      --allowed-methods: json
      --allowed-origins: json
      --api-key: {many: true}
      --chat-template: text
      --chat-template-content-format: [auto, openai, string]
      --[no-]disable-fastapi-docs: switch
      --[no-]disable-frontend-multiprocessing: switch
      --[no-]disable-uvicorn-access-log: switch
      --[no-]enable-auto-tool-choice: switch
      --[no-]enable-force-include-usage: switch
      --[no-]enable-log-outputs: switch
      --[no-]enable-prompt-tokens-details: switch
      --[no-]enable-request-id-headers: switch
      --[no-]enable-server-load-tracking: switch
      --[no-]enable-ssl-refresh: switch
      --[no-]enable-tokenizer-info-endpoint: switch
      --[no-]exclude-tools-when-tool-choice-none: switch
      --h11-max-header-count: int
      --h11-max-incomplete-event-size: int
      --host: text
      --log-config-file: text
      --[no-]log-error-stack: switch
      --lora-modules: {many: true}
      --max-log-len: text
      --middleware: text
      --port: {type: int, default: 8000}
      --response-role: text
      --[no-]return-tokens-as-token-ids: switch
      --root-path: text
      --ssl-ca-certs: text
      --ssl-cert-reqs: int
      --ssl-certfile: text
      --ssl-keyfile: text
      --[no-]tokens-only: switch
      --tool-call-parser: [deepseek_v3, deepseek_v31, ernie45, glm45, granite, granite-20b-fc, hermes, hunyuan_a13b, internlm, jamba, kimi_k2, llama3_json, llama4_json, llama4_pythonic, longcat, minimax, minimax_m2, mistral, olmo3, openai, phi4_mini_json, pythonic, qwen3_coder, qwen3_xml, seed_oss, step3, xlam]
      --tool-parser-plugin: text
      --tool-server: text
      --[no-]trust-request-chat-template: switch
      --uds: text
      --uvicorn-log-level: [critical, debug, error, info, trace, warning]
      <<: &engine
        --aggregate-engine-logging: switch
        --disable-log-stats: switch
        --allowed-local-media-path: text
        --allowed-media-domains: {many: true}
        --code-revision: text
        --config-format: text
        --convert: [auto, classify, embed, none, reward]
        --[no-]disable-cascade-attn: switch
        --[no-]disable-sliding-window: switch
        --dtype: [auto, bfloat16, float, float16, float32, half]
        --[no-]enable-prompt-embeds: switch
        --[no-]enable-sleep-mode: switch
        --[no-]enforce-eager: switch
        --generation-config: text
        --hf-config-path: text
        --hf-overrides: text
        --hf-token: {bare: true}
        --io-processor-plugin: text
        --logits-processor-pattern: text
        --logits-processors: {many: true}
        --logprobs-mode: [processed_logits, processed_logprobs, raw_logits, raw_logprobs]
        --max-logprobs: int
        --max-model-len: text
        --model: text
        --model-impl: text
        --override-attention-dtype: text
        --override-generation-config: text
        --override-pooler-config: text
        --pooler-config: text
        -q --quantization: text
        --revision: text
        --runner: [auto, draft, generate, pooling]
        --seed: text
        --served-model-name: {many: true}
        --[no-]skip-tokenizer-init: switch
        --task: [auto, classify, draft, embed, embedding, generate, reward, score, transcription, None]
        --tokenizer: text
        --tokenizer-mode: [auto, custom, mistral, slow]
        --tokenizer-revision: text
        --[no-]trust-remote-code: switch
        --download-dir: text
        --ignore-patterns: {many: true}
        --load-format: text
        --model-loader-extra-config: text
        --pt-load-map-location: text
        --safetensors-load-strategy: text
        --[no-]use-tqdm-on-load: switch
        --guided-decoding-backend: text
        --guided-decoding-disable-additional-properties: text
        --guided-decoding-disable-any-whitespace: text
        --guided-decoding-disable-fallback: text
        --reasoning-parser: text
        --reasoning-parser-plugin: text
        --all2all-backend: [allgather_reducescatter, deepep_high_throughput, deepep_low_latency, flashinfer_all2allv, naive, pplx, None]
        -dpa --data-parallel-address: text
        -dpb --data-parallel-backend: text
        -dpe --[no-]data-parallel-external-lb: switch
        -dph --[no-]data-parallel-hybrid-lb: switch
        -dpn --data-parallel-rank: int
        -dpp --data-parallel-rpc-port: int
        -dp --data-parallel-size: int
        -dpl --data-parallel-size-local: int
        -dpr --data-parallel-start-rank: int
        --dbo-decode-token-threshold: int
        --dbo-prefill-token-threshold: int
        --dcp-kv-cache-interleave-size: int
        -dcp --decode-context-parallel-size: int
        --[no-]disable-custom-all-reduce: switch
        --[no-]disable-nccl-for-dp-synchronization: switch
        --distributed-executor-backend: text
        --[no-]enable-dbo: switch
        --[no-]enable-eplb: switch
        --[no-]enable-expert-parallel: switch
        --enable-multimodal-encoder-data-parallel: switch
        --eplb-config: json
        --[no-]eplb-log-balancedness: switch
        --eplb-step-interval: int
        --eplb-window-size: int
        --expert-placement-strategy: [linear, round_robin]
        --master-addr: text
        --master-port: int
        --max-parallel-loading-workers: text
        -n --nnodes: int
        -r --node-rank: int
        --num-redundant-experts: int
        -pp --pipeline-parallel-size: int
        --[no-]ray-workers-use-nsight: switch
        -tp --tensor-parallel-size: int
        --worker-cls: text
        --worker-extension-cls: text
        --block-size: [1, 8, 16, 32, 64, 128, 256]
        --[no-]calculate-kv-scales: switch
        --cpu-offload-gb: number
        --[no-]enable-prefix-caching: switch
        --gpu-memory-utilization: number
        --kv-cache-dtype: [auto, bfloat16, fp8, fp8_ds_mla, fp8_e4m3, fp8_e5m2, fp8_inc]
        --kv-cache-memory-bytes: text
        --kv-offloading-backend: [lmcache, native, None]
        --kv-offloading-size: text
        --[no-]kv-sharing-fast-prefill: switch
        --mamba-block-size: text
        --mamba-cache-dtype: [auto, float32]
        --mamba-ssm-cache-dtype: [auto, float32]
        --num-gpu-blocks-override: text
        --prefix-caching-hash-algo: [sha256, sha256_cbor]
        --swap-space: number
        --disable-mm-preprocessor-cache: switch
        --[no-]enable-mm-embeds: switch
        --[no-]interleave-mm-strings: switch
        --limit-mm-per-prompt: text
        --media-io-kwargs: text
        --mm-encoder-attn-backend: text
        --mm-encoder-tp-mode: [data, weights]
        --mm-processor-cache-gb: number
        --mm-processor-cache-type: [lru, shm]
        --mm-processor-kwargs: text
        --mm-shm-cache-max-object-size-mb: int
        --[no-]skip-mm-profiling: switch
        --video-pruning-rate: text
        --default-mm-loras: text
        --[no-]enable-lora: switch
        --[no-]fully-sharded-loras: switch
        --lora-dtype: [auto, bfloat16, float16]
        --lora-extra-vocab-size: [256, 512]
        --max-cpu-loras: text
        --max-lora-rank: [1, 8, 16, 32, 64, 128, 256, 320, 512]
        --max-loras: int
        --collect-detailed-traces: {choices: [all, model, worker, None], many: true}
        --otlp-traces-endpoint: text
        --show-hidden-metrics-for-version: text
        --[no-]async-scheduling: switch
        --[no-]disable-chunked-mm-input: switch
        --[no-]disable-hybrid-kv-cache-manager: switch
        --[no-]enable-chunked-prefill: switch
        --long-prefill-token-threshold: int
        --max-long-partial-prefills: int
        --max-num-batched-tokens: text
        --max-num-partial-prefills: int
        --max-num-seqs: int
        --num-lookahead-slots: int
        --scheduler-cls: text
        --scheduling-policy: [fcfs, priority]
        --stream-interval: int
        --cuda-graph-sizes: {many: true}
        --cudagraph-capture-sizes: {many: true}
        --max-cudagraph-capture-size: text
        --additional-config: text
        -O --compilation-config: json
        --ec-transfer-config: text
        --kv-events-config: text
        --kv-transfer-config: text
        --speculative-config: text
        --structured-outputs-config: json
  bench:
    commands:
      latency:
        does:
          - *gpu
          - {needs: env=VLLM_TORCH_PROFILER_DIR, if: profile}
          - writes: ${output_json}
            text: '{"avg_latency": null}'
            if: output_json
            unless: profile
        options:
          <<: *engine
          --batch-size: int
          --disable-detokenize: switch
          --input-len: int
          --n: int
          --num-iters: int
          --num-iters-warmup: int
          --output-json: text
          --output-len: int
          --profile: switch
          --use-beam-search: switch
      throughput:
        does:
          - *gpu
          - writes: ${output_json}
            text: '{"elapsed_time": null, "requests_per_second": null, "tokens_per_second": null}'
            if: output_json
        options:
          <<: *engine
          --async-engine: switch
          --backend: [vllm, hf, mii, vllm-chat]
          --dataset: text
          --dataset-name: [sharegpt, random, sonnet, burstgpt, hf, prefix_repetition]
          --dataset-path: text
          --disable-detokenize: switch
          --disable-frontend-multiprocessing: switch
          --[no-]disable-log-requests: switch
          --[no-]enable-log-requests: switch
          --hf-max-batch-size: int
          --hf-split: text
          --hf-subset: text
          --input-len: int
          --lora-path: text
          --n: int
          --num-prompts: int
          --output-json: text
          --output-len: int
          --prefix-len: int
          --profile: switch
          --random-range-ratio: number
          --prefix-repetition-num-prefixes: int
          --prefix-repetition-output-len: int
          --prefix-repetition-prefix-len: int
          --prefix-repetition-suffix-len: int
      serve:
        does:
          - {connects: "${base_url}${endpoint}", if: base_url}
          - {connects: "http://${host}:${port}${endpoint}", unless: base_url}
          - if: save_result
            then:
              - makes: ${result_dir}
              - writes: ${result_filename}
                text: &serving '{"output_throughput": null, "total_token_throughput": null}'
                if: result_filename=/*
              - writes: ${result_dir}/${result_filename}
                text: *serving
                unless: result_filename=/*
        options:
          --append-result: switch
          --backend: [vllm, openai, openai-chat, openai-audio, openai-embeddings, openai-embeddings-chat, openai-embeddings-clip, openai-embeddings-vlm2vec, infinity-embeddings, infinity-embeddings-clip, vllm-rerank]
          --base-url: text
          --burstiness: number
          --dataset-name: [sharegpt, burstgpt, sonnet, random, random-mm, random-rerank, hf, custom, prefix_repetition, spec_bench]
          --dataset-path: text
          --disable-shuffle: switch
          --disable-tqdm: switch
          --endpoint: {default: /v1/completions}
          --extra-body: json
          --goodput: {many: true}
          --header: {many: true, bare: true}
          --host: {default: 127.0.0.1}
          --ignore-eos: switch
          --label: text
          --logprobs: int
          --lora-modules: {many: true}
          --max-concurrency: int
          --metadata: {many: true, bare: true}
          --metric-percentiles: text
          --model: {required: true}
          --no-oversample: switch
          --no-stream: switch
          --num-prompts: int
          --num-warmups: int
          --percentile-metrics: text
          --port: {type: int, default: 8000}
          --profile: switch
          --ramp-up-end-rps: int
          --ramp-up-start-rps: int
          --ramp-up-strategy: [linear, exponential]
          --ready-check-timeout-sec: int
          --request-id-prefix: text
          --request-rate: number
          --result-dir: {default: .}
          --result-filename: {default: openai-result.json}
          --save-detailed: switch
          --save-result: switch
          --seed: int
          --served-model-name: text
          --skip-chat-template: switch
          --tokenizer: text
          --tokenizer-mode: [auto, slow, mistral, custom]
          --trust-remote-code: switch
          --use-beam-search: switch
          --custom-output-len: int
          --spec-bench-category: text
          --spec-bench-output-len: int
          --sonnet-input-len: int
          --sonnet-output-len: int
          --sonnet-prefix-len: int
          --sharegpt-output-len: int
          --blazedit-max-distance: number
          --blazedit-min-distance: number
          --no-reranker: switch
          --random-batch-size: int
          --random-input-len: int
          --random-output-len: int
          --random-prefix-len: int
          --random-range-ratio: number
          --random-mm-base-items-per-request: int
          --random-mm-bucket-config: text
          --random-mm-limit-mm-per-prompt: json
          --random-mm-num-mm-items-range-ratio: number
          --hf-name: text
          --hf-output-len: int
          --hf-split: text
          --hf-subset: text
          --prefix-repetition-num-prefixes: int
          --prefix-repetition-output-len: int
          --prefix-repetition-prefix-len: int
          --prefix-repetition-suffix-len: int
          --frequency-penalty: number
          --min-p: number
          --presence-penalty: number
          --repetition-penalty: number
          --temperature: number
          --top-k: int
          --top-p: number
