# docs/pipeline.md explains each parameter.
seed: 0
device: auto

# No stage depends on these: they change where work runs, not what comes out.
dask:
  address: null
  workers: 0

corpus:
  data: features/sample.py # Stands for the sample that this module makes. Real data is a folder.
  skip: []

features:
  extractors: [embeddings]

evaluate:
  resamples: 10000
  suites:
    following:
      methods: [uniform, clip+fastforward]
      max_speed: 25
      speeds: {programmes: 12, youcook2: 12, coin: 16, charades_sta: 4, own: 10}
    labels:
      speed: 12
      max_speed: 25

report:
  examples:
    fastforward: {style: fastforward, speed: 4}
