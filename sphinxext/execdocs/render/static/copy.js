// Copy a block's commands as they now read, without prompts or output.
"use strict";

execdocs.then(({ entries, hasCopyButtons, textOf }) => {
  const blocks = entries.filter((entry) => "commands" in entry);

  function commandsOf({ element, commands }) {
    const text = textOf(element).replace(/^\n+|\n+$/g, "");
    const lines = text.split("\n");
    return commands ? commands.map(([line, prompt]) => lines[line].slice(prompt)).join("\n") : text;
  }

  /** Runs `copy` in place of the browser's own handling, until the present click is done with. */
  function supply(text) {
    const copy = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", copy);
    setTimeout(() => document.removeEventListener("copy", copy));
  }

  async function write(text) {
    if (navigator.clipboard) return navigator.clipboard.writeText(text);
    supply(text); // A page served over plain HTTP has no clipboard object.
    if (!document.execCommand("copy")) throw new Error("The browser refused to copy.");
  }

  function addButton(block) {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "execdocs-copy", textContent: "Copy" });
    button.setAttribute("aria-live", "polite");
    button.addEventListener("click", async () => {
      button.textContent = await write(commandsOf(block)).then(() => "Copied", () => "Not copied");
      setTimeout(() => (button.textContent = "Copy"), 2000);
    });
    const frame = block.element.querySelector(".highlight");
    frame?.classList.add("execdocs-copyable");
    frame?.append(button);
  }

  for (const block of blocks) {
    // So that a keyboard can scroll a long line.
    block.element.querySelector("pre")?.setAttribute("tabindex", "0");
    if (!hasCopyButtons) {
      addButton(block);
      continue;
    }
    // sphinx-copybutton keeps its button and its feedback. Only the text is ours.
    const onClick = (event) => event.target.closest(".copybtn") && supply(commandsOf(block));
    block.element.addEventListener("click", onClick, { capture: true });
  }
});
