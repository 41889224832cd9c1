// Reloads a preview when a file that it was made from is saved.
const { stamp } = document.querySelector("nav.preview").dataset;
async function watch() {
  // The app may be stopped for a while, and started again.
  const now = await fetch("?stamp", { cache: "no-store" }).then((reply) => reply.json()).catch(() => ({ stamp }));
  if (now.stamp === stamp) setTimeout(watch, 400);
  else location.reload();
}
watch();
