// Comforts only: the form works without them.
const form = document.querySelector("form");

// A file that is too large is turned away before it is sent.
form.elements.upload?.addEventListener("change", ({ target }) => {
  const { megabytes } = target.dataset;
  const large = target.files[0]?.size > megabytes * 1e6;
  target.parentElement.querySelector(".error")?.remove();
  if (!large) return;
  target.value = "";
  const textContent = `The file is past the limit of ${megabytes} MB. Use a part of the data.`;
  target.after(Object.assign(document.createElement("p"), { className: "error", role: "alert", textContent }));
});

// Ctrl+Enter solves, or checks from among the answers.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.target.closest(".panel")?.querySelector(".main").click();
});
