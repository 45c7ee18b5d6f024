signals.setv({pixel_ratio: devicePixelRatio, address: location.origin + location.pathname})
history.replaceState(null, "", location.pathname + signals.query)
document.body.classList.add("ready")
addEventListener("keydown", ({key}) => key == "Escape" && signals.escapes++)
// Bokeh gives a slider's handle no name for screen readers.
addEventListener("keyup", (event) => {
  const [focused] = event.composedPath()
  if (focused.role == "slider") focused.ariaLabel = focused.getRootNode().querySelector(".bk-slider-title").textContent
})
