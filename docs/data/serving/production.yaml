# The proxy: the 3.2 long-term release, from docker-library/haproxy 3.2/Dockerfile at 04b2168.
# tests/site/test_production.py tries its settings on Debian's HAProxy, which is older.
proxy:
  image:
    tag: haproxy:3.2

# Names and meanings: vllm/v1/metrics/loggers.py in vLLM 0.32.0.
metrics:
  - name: vllm:num_requests_running
    tells: The concurrency, or how many requests are in the batch.
  - name: vllm:num_requests_waiting
    tells: The queue. If it stays above 0, you need more replicas.
  - name: vllm:kv_cache_usage_perc
    tells: How full the KV cache is, from 0 to 1.
  - name: vllm:num_preemptions_total
    tells: Requests that lost their cache and had to start again. If it grows, lower the concurrency.
  - name: vllm:time_to_first_token_seconds
    tells: TTFT, as a histogram. It leaves out the time in the proxy's queue.
  - name: vllm:inter_token_latency_seconds
    tells: The pause between two tokens of an answer, as a histogram.
  - name: vllm:generation_tokens_total
    tells: Tokens made. If it stands still while requests are running, the replica has hung.
  - name: haproxy_backend_active_servers
    tells: How many replicas pass their health check.
  - name: haproxy_backend_current_queue
    tells: Requests that wait in the proxy, because every replica is full.
