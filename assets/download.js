const url = URL.createObjectURL(new Blob([cb_obj.data.bytes]))
Object.assign(document.createElement("a"), {href: url, download: cb_obj.tags[0]}).click()
setTimeout(() => URL.revokeObjectURL(url), 60000)
