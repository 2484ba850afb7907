// Gaps that the theme leaves for readers with a keyboard, a screen reader or a phone.
"use strict";

{
  /** Whatever scrolls sideways can be reached, and so scrolled, with the keyboard. */
  function watchScrollingFrames() {
    const observer = new ResizeObserver((changes) => {
      for (const { target } of changes) target.tabIndex = target.scrollWidth > target.clientWidth ? 0 : -1;
    });
    for (const frame of document.querySelectorAll(".pst-scrollable-table-container, .formula, pre")) {
      observer.observe(frame);
    }
  }

  function nameControls() {
    for (const toggle of document.querySelectorAll(".bd-docs-nav summary")) {
      const section = toggle.closest("li").querySelector("a").textContent;
      toggle.setAttribute("aria-label", `Pages under ${section}`);
    }
    for (const form of document.querySelectorAll("form.bd-search")) {
      form.setAttribute("role", "search");
      form.setAttribute("aria-label", form.closest("main") ? "Search again" : "Site");
    }
    document.querySelector(".bd-toc-nav")?.setAttribute("aria-label", "On this page");
  }

  /** The theme keeps the sidebar where it was on the last page, which a link in the text may leave far off. */
  function showCurrentPageInSidebar() {
    const sidebar = document.querySelector(".bd-sidebar-primary");
    const links = [...document.querySelectorAll(".bd-docs-nav a.current")].map((link) => link.getBoundingClientRect());
    const SEARCH_FIELD = 80; // pixels that it covers at the top
    const isInView = ({ top, bottom }) => top > sidebar.getBoundingClientRect().top + SEARCH_FIELD && bottom < innerHeight;
    // Not scrollIntoView, which would also move the page and the start of the Tab order.
    if (links.length && !links.some(isInView)) sidebar.scrollTop += links[0].top - innerHeight / 2;
  }

  /** 100 ms after the drawer opens, the theme focuses its first link, which scrolls it to the top. */
  function focusCurrentPageInDrawer({ target }) {
    if (!target.closest(".primary-toggle")) return;
    const moveFocus = () => document.activeElement.closest(".bd-docs-nav")?.querySelector("a.current")?.focus();
    setTimeout(() => setTimeout(moveFocus, 100)); // Set after the theme's timer, so it fires after it.
  }

  /** On a narrow screen a sidebar is a drawer over the text, and a checkbox holds it open. */
  function closeDrawerWhenDone(side) {
    const drawer = document.querySelector(`.bd-sidebar-${side}`);
    const checkbox = document.getElementById(`pst-${side}-sidebar-checkbox`);
    const button = document.querySelector(`.${side}-toggle`);
    if (!drawer) return button?.remove();
    const isOpen = () => checkbox.checked && getComputedStyle(drawer).position === "fixed";
    drawer.addEventListener("click", ({ target }) => {
      if (target.closest("a") && isOpen()) checkbox.checked = false;
    });
    addEventListener("keydown", ({ key }) => {
      if (key !== "Escape" || !isOpen()) return;
      checkbox.checked = false;
      button.focus();
    });
  }

  /** The theme's Ctrl+K goes to the field in the sidebar, which cannot take focus while closed. */
  function openSidebarForSearch({ key, ctrlKey, metaKey }) {
    const sidebar = document.querySelector(".bd-sidebar-primary");
    const checkbox = document.getElementById("pst-primary-sidebar-checkbox");
    if (!/^k$/i.test(key) || !(ctrlKey || metaKey) || getComputedStyle(sidebar).visibility === "visible") return;
    sidebar.style.transition = "none";
    checkbox.checked = !checkbox.checked;
    sidebar.getBoundingClientRect(); // Lays it out now, while the transition is off.
    sidebar.style.transition = "";
  }

  /** A copy goes through a text area, which takes the focus with it when it is removed. */
  function keepFocusOnCopy({ target }) {
    const button = target.closest(".copybtn");
    if (button) setTimeout(() => button.focus({ preventScroll: true }));
  }

  addEventListener("keydown", openSidebarForSearch, { capture: true }); // before the theme's
  addEventListener("click", keepFocusOnCopy, { capture: true });
  addEventListener("click", focusCurrentPageInDrawer, { capture: true });
  addEventListener("load", showCurrentPageInSidebar); // after the theme has scrolled it
  document.addEventListener("DOMContentLoaded", () => {
    watchScrollingFrames();
    nameControls();
    ["primary", "secondary"].forEach(closeDrawerWhenDone);
  });
}
