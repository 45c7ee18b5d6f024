// Records, for any Bokeh page, when map images and tables really change, so that both sides are timed alike.
window.watched = {input: 0, drawn: 0, images: 0, frames: 0, bytes: 0}
for (const kind of ["keydown", "wheel", "pointermove"]) {
  addEventListener(kind, (event) => watched.input = event.timeStamp, true)
}
let fresh = false
const afterThisFrame = () => setTimeout(() => watched.drawn = performance.now())
const canvas = CanvasRenderingContext2D.prototype
const {putImageData, drawImage} = canvas
canvas.putImageData = function(...args) {
  watched.images++
  fresh = true
  return putImageData.apply(this, args)
}
canvas.drawImage = function(...args) {
  if (fresh) watched.frames++
  fresh = false
  if (watched.images) afterThisFrame()
  return drawImage.apply(this, args)
}
const html = Object.getOwnPropertyDescriptor(Element.prototype, "innerHTML")
Object.defineProperty(Element.prototype, "innerHTML", {...html, set(text) {
  html.set.call(this, text)
  if (String(text).includes("<table")) requestAnimationFrame(afterThisFrame)
}})
window.WebSocket = class extends WebSocket {
  constructor(...args) {
    super(...args)
    this.addEventListener("message", ({data}) => watched.bytes += data.byteLength ?? data.length)
  }
}
