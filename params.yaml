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
  extractors: [embeddings, saliency, regions, faces, activity, motion]

topics:
  k: 8192
  elbow: [2, 128, 512, 1024, 2048, 4096, 8192]
  users:
    interests: {animals: 13, vehicles: 9, food: 16, sports: 3, beauty: 18}
    posts: 1000
    units: 128
    epochs: 40
    temperature: 0.8

highlights:
  folds: 5
  ridge: 2
  deep_steps: 200
  deep_learning_rate: 0.001

evaluate:
  resamples: 10000
  suites:
    following:
      methods: [uniform, clip+fastforward, topics+fastforward]
      max_speed: 25
      speeds: {programmes: 12, youcook2: 12, coin: 16, charades_sta: 4, own: 10}
    person:
      methods: [uniform, msh, faces+miff, topics+miff, clip+miff, topics+fastforward, clip+fastforward]
      speed: 10
      max_speed: 80
      programmes: 10
      liking: 100
      everyday: 400
      complaints: 30
      walks: "*_walk"
    highlights: {}
    summaries:
      speed: 6.67
    steadiness:
      speed: 8
      videos: ["*_walk.mp4", "*/tour-4.mp4"]
    labels:
      speed: 12
      max_speed: 25

report:
  examples:
    fastforward: {style: fastforward, speed: 4}
    hyperlapse: {style: hyperlapse, speed: 4}
    timelapse: {style: timelapse, speed: 4, text: null}
    skim: {style: skim, speed: 4, text: null}
