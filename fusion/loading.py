from fusion.bundled import bundled as load
