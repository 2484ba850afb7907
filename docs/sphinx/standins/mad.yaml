# The reports get their real header and no rows, so that nothing here looks like a measurement.
repository: https://github.com/ROCm/MAD
source: ROCm/MAD at 6e757ae (models.json, tools/run_models.py, scripts/vllm/) and at 024b55d
revisions:
  # What a clone gives today. It has neither program that the 0.6.4 guide uses.
  develop:
    README.md:
    scripts/vllm/run_vllm.py:
  6e757ae7a228246e21cf335eb1a4735d843a9a3b:
    models.json:
    requirements.txt: "GitPython\njsondiff\n"
    scripts/vllm/run.sh:
    scripts/vllm/vllm_benchmark_report.py:

    # The real script takes any -s or -d, and then measures nothing or the wrong thing.
    scripts/vllm/vllm_benchmark_report.sh:
      options:
        -s: {choices: [latency, throughput, all], required: true}
        -m: {pattern: "[^/]+/[^/]+", required: true}
        -g: {type: int, required: true}
        -d: {choices: [float16, float8], required: true}
      does:
        - needs: path=vllm_benchmark_report.py
        - needs: device=/dev/kfd
        - needs: device=/dev/dri
        - {needs: env=HF_TOKEN, if: m=meta-llama/*}
        - prints: "MODEL: ${m}"
        - makes: reports_${d}/summary
        - if: s=latency|all
          writes: reports_${d}/summary/${m|basename}_latency_report.csv
          text: &latency |
            model,latency (ms),latency_per_tkn (ms),tp,batch_size,input_len,output_len,dtype
        - if: s=throughput|all
          writes: reports_${d}/summary/${m|basename}_throughput_report.csv
          text: &throughput |
            model,throughput_tot (tok/sec),throughput_gen (tok/sec),tp,requests,input_len,output_len,dtype

    tools/run_models.py:
      style: argparse
      options:
        --tags:
          required: true
          many: true
          choices:
            pyt_vllm_llama-3.1-8b: {repo: meta-llama/Meta-Llama-3.1-8B-Instruct, dtype: float16}
            pyt_vllm_llama-3.1-70b: {repo: meta-llama/Meta-Llama-3.1-70B-Instruct, dtype: float16}
            pyt_vllm_llama-3.1-405b: {repo: meta-llama/Meta-Llama-3.1-405B-Instruct, dtype: float16}
            pyt_vllm_llama-2-7b: {repo: meta-llama/Llama-2-7b-chat-hf, dtype: float16}
            pyt_vllm_llama-2-70b: {repo: meta-llama/Llama-2-70b-chat-hf, dtype: float16}
            pyt_vllm_mixtral-8x7b: {repo: mistralai/Mixtral-8x7B-Instruct-v0.1, dtype: float16}
            pyt_vllm_mixtral-8x22b: {repo: mistralai/Mixtral-8x22B-Instruct-v0.1, dtype: float16}
            pyt_vllm_mistral-7b: {repo: mistralai/Mistral-7B-Instruct-v0.3, dtype: float16}
            pyt_vllm_qwen2-7b: {repo: Qwen/Qwen2-7B-Instruct, dtype: float16}
            pyt_vllm_qwen2-72b: {repo: Qwen/Qwen2-72B-Instruct, dtype: float16}
            pyt_vllm_jais-13b: {repo: core42/jais-13b-chat, dtype: float16}
            pyt_vllm_jais-30b: {repo: core42/jais-30b-chat-v3, dtype: float16}
            pyt_vllm_llama-3.1-8b_fp8: {repo: amd/Meta-Llama-3.1-8B-Instruct-FP8-KV, dtype: float8}
            pyt_vllm_llama-3.1-70b_fp8: {repo: amd/Meta-Llama-3.1-70B-Instruct-FP8-KV, dtype: float8}
            pyt_vllm_llama-3.1-405b_fp8: {repo: amd/Meta-Llama-3.1-405B-Instruct-FP8-KV, dtype: float8}
            pyt_vllm_mixtral-8x7b_fp8: {repo: amd/Mixtral-8x7B-Instruct-v0.1-FP8-KV, dtype: float8}
            pyt_vllm_mixtral-8x22b_fp8: {repo: amd/Mixtral-8x22B-Instruct-v0.1-FP8-KV, dtype: float8}
        --timeout: int
        --live-output: switch
        --clean-docker-cache: switch
        --keep-alive: switch
        --keep-model-dir: switch
        -o --output: {default: perf.csv}
        --log-level: text
      does:
        - needs: path=models.json
        # The guide edits MAD to pass this on, in place of MAD_SECRETS_HFTOKEN.
        - {needs: env=HF_TOKEN, if: tags.repo=meta-llama/*}
        - makes: logs
        - writes: logs/${tags}.live.log
        - writes: ${output}
        # With neither option, MAD deletes run_directory, and the reports with it.
        - if: keep_model_dir
          then: &reports
            - makes: run_directory/reports_${tags.dtype}/summary
            - writes: run_directory/reports_${tags.dtype}/summary/${tags.repo|basename}_latency_report.csv
              text: *latency
            - writes: run_directory/reports_${tags.dtype}/summary/${tags.repo|basename}_throughput_report.csv
              text: *throughput
        - {if: keep_alive, then: *reports}
