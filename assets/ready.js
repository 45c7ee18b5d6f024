signals.setv({pixel_ratio: devicePixelRatio, address: location.origin + location.pathname})
document.body.classList.add("ready")
