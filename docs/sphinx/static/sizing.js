// Shows the sizing page's answer for the reader's choices. sizing.py has worked out every answer.
"use strict";

execdocs.then(() => {
  const form = document.getElementById("sizing");
  const picker = document.querySelector('select[name="model"]');
  const models = JSON.parse(form.querySelector("script").textContent);
  const controls = [...form.querySelectorAll("select")];
  const { gpu, gpus, context, cache } = form.elements;
  const USUAL_CONTEXT = 32768;
  let shown;

  const count = (number) => number.toLocaleString("en-US");
  const requests = (number) => `${count(number)} ${number === 1 ? "request" : "requests"}`;
  const write = (selector, text) => (form.querySelector(selector).textContent = text);

  function choose(control, value) {
    if ([...control.options].some((option) => option.value === String(value))) control.value = value;
  }

  /** A model starts as it is served. The context stays, or becomes the longest that it has. */
  function startModel(model) {
    const wanted = Number(context.value) || USUAL_CONTEXT;
    context.replaceChildren(...model.contexts.map((tokens) => new Option(count(tokens), tokens)));
    context.value = model.contexts.findLast((tokens) => tokens <= wanted);
    gpus.value = model.served.gpus;
    cache.value = model.served.cache;
  }

  function verdict(memory, held, heldInDecode) {
    const length = `${context.selectedOptions[0].text} tokens`;
    if (memory.cache <= 0) return `Does not fit: each GPU is ${-memory.cache} GiB short, before any KV cache.`;
    if (!held) return `Does not fit: the weights do, but not one request of ${length}.`;
    const later = heldInDecode > held ? ` Once past their prompts, up to ${count(heldInDecode)} fit.` : "";
    return `Fits, and holds about ${requests(held)} of ${length} at once.${later}`;
  }

  function drawBar(memory) {
    const capacity = Object.values(memory).reduce((sum, gib) => sum + gib);
    const scale = capacity - Math.min(memory.cache, 0);
    for (const [use, gib] of Object.entries(memory)) {
      form.querySelector(`.sizing-bar .sizing-${use}`).style.width = `${(100 * Math.max(gib, 0)) / scale}%`;
      write(`[data-figure="${use}"]`, `${Math.max(gib, 0).toFixed(1)} GiB`);
    }
    form.querySelector(".sizing-bar i").style.left = `${(100 * capacity) / scale}%`;
    return Math.round(capacity);
  }

  function show(chosen) {
    const model = models[picker.value];
    form.hidden = !model;
    if (model && model !== shown) startModel(model);
    shown = model;
    const address = new URL(location);
    for (const control of controls) {
      if (chosen) choose(control, chosen.get(control.name));
      if (model) address.searchParams.set(control.name, control.value);
      else address.searchParams.delete(control.name);
    }
    history.replaceState(history.state, "", address);
    if (!model) return;

    const { memory, answers } = model.nodes[gpu.value][gpus.value];
    const [requestGib, held, heldInDecode] = answers[cache.value][context.selectedIndex];
    const capacity = drawBar(memory);
    form.classList.toggle("sizing-fails", !held);
    write(".sizing-verdict", verdict(memory, held, heldInDecode));
    write(
      ".sizing-caption",
      `Each GPU. The line marks its ${capacity} GiB, of which vLLM takes ${Math.round(100 * model.utilization)}%.`,
    );
    write('[data-figure="request"]', `${requestGib.toFixed(requestGib < 1 ? 3 : 1)} GiB`);
  }

  show(new URLSearchParams(location.search));
  form.addEventListener("change", () => show());
  document.addEventListener("execdocs-change", () => show());
});
