import { h } from "./dom.js";

/** Asks for the next picture only once the last has arrived, and stops when it leaves the page. */
export function cameraView(everyMs) {
  const picture = h("img", { class: "camera", alt: "What the camera sees", hidden: true });
  const next = (shown, waitMs) => () => {
    picture.hidden = !shown;
    setTimeout(() => {
      if (picture.isConnected) picture.src = `/api/camera.jpg?${Date.now()}`;
    }, waitMs);
  };
  picture.addEventListener("load", next(true, everyMs));
  picture.addEventListener("error", next(false, 500));
  next(false, 0)();
  return picture;
}
