// Each pixel holds the index of its cell. An index with no cell reads as undefined, which is stored as NaN.
const value = values.data.value
return xs.map((cells) => {
  const image = new value.constructor(cells.length, cells.shape)
  for (let i = 0; i < cells.length; i++) image[i] = value[cells[i]]
  return image
})
