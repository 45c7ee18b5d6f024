// Answering as the frame starts lets the server work on the next one while this one is painted.
const sent = cb_obj.sent
requestAnimationFrame(() => cb_obj.painted = sent)
