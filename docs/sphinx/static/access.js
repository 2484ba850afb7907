// Two gaps that the theme leaves for readers who use a keyboard or a screen reader.
document.addEventListener("DOMContentLoaded", () => {
  for (const frame of document.querySelectorAll(".pst-scrollable-table-container")) {
    new ResizeObserver(() => {
      frame.tabIndex = frame.scrollWidth > frame.clientWidth ? 0 : -1;
    }).observe(frame);
  }
  for (const toggle of document.querySelectorAll(".bd-docs-nav summary")) {
    const section = toggle.closest("li").querySelector("a").textContent;
    toggle.setAttribute("aria-label", `Pages under ${section}`);
  }
});
