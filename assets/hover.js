return layers.map(({data, tags: [title, units]}) => {
  const here = data.value[value]
  return `${title}: ${units == "1" ? `${(100 * here).toFixed(1)}%` : `${here.toFixed(2)} ${units}`}`
}).join("\n")
