# Each lists the options that an operator is likely to use, not all. `make parsers` gives the pages'
# commands to the real parsers.
command: sglang
source: the SGLang 0.5.15.post1 wheel on PyPI, `sglang serve --help`
style: argparse
commands:
  serve:
    options:
      --model-path --model: {required: true}
      --host: text
      --port: {type: int, default: 30000}
      --tp-size --tensor-parallel-size: int
      --dp-size --data-parallel-size: int
      --trust-remote-code: switch
      --context-length: int
      --attention-backend: [aiter, triton, torch_native, wave]
      --kv-cache-dtype: [auto, fp8_e5m2, fp8_e4m3, bf16, bfloat16, fp4_e2m1]
      --mem-fraction-static: number
      --chunked-prefill-size: int
      --max-prefill-tokens: int
      --max-running-requests: int
      --num-continuous-decode-steps: int
      --scheduler-recv-interval: int
      --tokenizer-worker-num: int
      --cuda-graph-max-bs-decode: int
      --disable-radix-cache: switch
      --disable-custom-all-reduce: switch
      --enable-aiter-allreduce-fusion: switch
      --reasoning-parser: text
      --tool-call-parser: text
    does:
      - needs: device=/dev/kfd
      - needs: device=/dev/dri
      - {needs: env=HF_TOKEN, if: model_path=meta-llama/*}
      - serves: ${port}
        routes:
          GET /health: ""
          POST /v1/completions: '{"object": "text_completion", "choices": [{"text": "Paris"}]}'
---
command: lm_eval
source: the lm-eval 0.4.13 wheel on PyPI, `lm_eval run --help` and loggers/evaluation_tracker.py
style: argparse
commands:
  run:
    options:
      -M --model: [local-chat-completions, local-completions]
      -a --model_args: {many: true}
      -t --tasks: {type: file, required: true}
      --apply_chat_template: {bare: true}
      -f --num_fewshot: int
      -L --limit: number
      --gen_kwargs: {many: true}
      -s --log_samples: switch
      # The real tool takes any path, and puts the time after its stem.
      -o --output_path: {pattern: '.+/run\.json', required: true}
    does:
      - makes: ${output_path|dirname}
      - writes: ${output_path|dirname}/run_1970-01-01T00-00-00.json
        text: '{"results": {}}'
---
command: transformers
source: the Transformers 5.19.0 wheel on PyPI, `transformers serve --help`
commands:
  serve:
    arguments: {force_model: {required: false}}
    options:
      --host: text
      --port: {type: int, default: 8000}
      --device: text
      --dtype: text
      --[no-]continuous-batching: switch
      --cb-num-blocks: int
      --cb-max-batch-tokens: int
    does:
      - prints: "INFO:     Uvicorn running on http://${host}:${port}"
      - serves: ${port}
        routes:
          GET /health: '{"status":"ok"}'
          POST /v1/chat/completions: '{"choices": [{"message": {"content": "Paris"}}]}'
---
download:
  - https://raw.githubusercontent.com/vllm-project/vllm/v*/examples/tool_chat_template_*.jinja
source: examples/ in the source archive of vLLM 0.32.0 on PyPI
text: "{# A chat template #}\n"
