import init from "./app.js";

const notice = document.getElementById("starting");
try {
  await init();
  notice?.remove();
} catch (error) {
  notice?.replaceChildren("Policy Canvas could not start. Check your connection and reload the page.");
  throw error;
}
