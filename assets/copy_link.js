// The clipboard exists only on localhost and https. Elsewhere the link is left selected.
Bokeh.index.find_one(address).input_el.select()
navigator.clipboard?.writeText(address.value)
