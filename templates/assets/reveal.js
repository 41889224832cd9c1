// Lets a reader take a solution one step at a time. Without script, every step is shown.
for (const solution of document.querySelectorAll("details.solution")) {
  const steps = [...solution.querySelectorAll(".steps > li")];
  const parts = [...steps, solution.querySelector(".answer")];
  const button = () => Object.assign(document.createElement("button"), { type: "button" });
  const [mode, next] = [button(), button()];
  let shown = parts.length;

  const show = (count) => {
    shown = count;
    parts.forEach((part, k) => part.classList.toggle("withheld", k >= shown));
    next.hidden = shown === parts.length;
    next.textContent = shown < steps.length ? `Show step ${shown + 1} of ${steps.length}` : "Show the answer";
    mode.textContent = next.hidden ? "One step at a time" : "Show all steps";
  };
  mode.onclick = () => show(next.hidden ? 1 : parts.length);
  next.onclick = () => {
    show(shown + 1);
    // Focus goes to what is new, so it is read out, and Tab leads on to the button.
    Object.assign(parts[shown - 1], { tabIndex: -1 }).focus();
  };
  next.className = "next";
  solution.querySelector(".count").append(mode);
  parts.at(-1).before(next);
  show(shown);

  for (const link of document.querySelectorAll(`a[href="#${solution.lastElementChild.id}"]`)) {
    link.onclick = () => void (solution.open = true);
  }
}
