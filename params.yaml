# docs/research/pipeline.md explains each parameter. So that the sample is quick, those marked "whole" are
# cut down here, and `make reproduce` sets them from WHOLE in the Makefile.
seed: 0
device: auto

# No stage depends on these: they change where work runs, not what comes out.
dask:
  address: null
  workers: 0

corpus:
  data: features/sample.py # Stands for the sample that this module makes. Real data is a folder.
  skip: []
  scorer_only: [activitynet, narrated_cooking, narrated_tutorials]

features:
  extractors: [embeddings, saliency, regions, faces, activity, motion]

topics:
  k: 8192
  elbow: [2, 128, 512] # whole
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

scorer:
  size: 2 # whole
  film_s: 20 # whole
  moment: {width: 16, blocks: 3, epochs: 3, learning_rate: 0.01, weight_decay: 0.5}
  extent: {width: 16, blocks: 3, epochs: 3, learning_rate: 0.01, weight_decay: 0.5}
  presence: {width: 32, blocks: 0, epochs: 12, learning_rate: 0.01, weight_decay: 0.2}
  confidence: {width: 8, blocks: 0, epochs: 12, learning_rate: 0.01, weight_decay: 0.5}
  absent_weight: 0.8
  missing_weight: 1.05

# docs/research/vdan.md explains these two stages, and lists the paper's backbones and sizes.
vdan:
  skip: [no-position, paper-s, paper-m, paper-t, scratch-t, unguided-t] # whole: none
  runs:
    # These start from CLIP's joint space.
    vdan-s:
      design: {variant: s, cues: [match, activity, position]}
      schedule: {epochs: 10, learning_rate: 0.0003, weight_decay: 0.1, patience: 2}
    vdan-m:
      design: {variant: m, window_s: 2, cues: [match, activity, position]}
      schedule: {epochs: 10, learning_rate: 0.0003, weight_decay: 0.1, patience: 2}
    vdan-t:
      design: {variant: t, window_s: 4, cues: [match, activity, position]}
      schedule: {epochs: 10, learning_rate: 0.0003, weight_decay: 0.1, patience: 2}
    no-position:
      design: {variant: t, window_s: 4, cues: [match, activity]}
      schedule: {epochs: 10, learning_rate: 0.0003, weight_decay: 0.1, patience: 2}
    # These start from nothing, as in the paper.
    paper-s:
      design: {variant: s, joint: false}
      schedule: {epochs: 30, learning_rate: 0.00001}
    paper-m:
      design: {variant: m, window_s: 2, joint: false}
      schedule: {epochs: 30, learning_rate: 0.00001}
    paper-t:
      design: {variant: t, window_s: 4, joint: false}
      schedule: {epochs: 30, learning_rate: 0.00001}
    scratch-t:
      design: {variant: t, window_s: 4, joint: false}
      schedule: {epochs: 30, learning_rate: 0.001}
    unguided-t:
      design: {variant: t, window_s: 4, joint: false, guided: false}
      schedule: {epochs: 30, learning_rate: 0.001}
  # The model that places steps in a single take: a short video with no cut.
  takes: {epochs: 8, learning_rate: 0.03, weight_decay: 0.003}

agent:
  skip: [no-skip-aware, no-nrpe, paper-t] # whole: none
  recordings: 48
  runs:
    vdan-t:
      scorer: vdan-t
      design: {shaped: true}
      practice: {episodes: 64, visits: 16, steps: 100, discount: 0.85}
      schedule: {epochs: 10, learning_rate: 0.003, weight_decay: 0.00001}
    vdan-s:
      scorer: vdan-s
      design: {shaped: true}
      practice: {episodes: 64, visits: 16, steps: 100, discount: 0.85}
      schedule: {epochs: 10, learning_rate: 0.003, weight_decay: 0.00001}
    vdan-m:
      scorer: vdan-m
      design: {shaped: true}
      practice: {episodes: 64, visits: 16, steps: 100, discount: 0.85}
      schedule: {epochs: 10, learning_rate: 0.003, weight_decay: 0.00001}
    no-skip-aware:
      scorer: vdan-t
      design: {shaped: true, skip_aware: false}
      practice: {episodes: 64, visits: 16, steps: 100, discount: 0.85}
      schedule: {epochs: 10, learning_rate: 0.003, weight_decay: 0.00001}
    no-nrpe:
      scorer: vdan-t
      design: {shaped: true, nrpe: false}
      practice: {episodes: 64, visits: 16, steps: 100, discount: 0.85}
      schedule: {epochs: 10, learning_rate: 0.003, weight_decay: 0.00001}
    paper-t:
      scorer: paper-t
      design: {shaped: false, hidden: [256, 128]}
      practice: {episodes: 4, visits: 1, steps: 100, discount: 0.99}
      schedule: {epochs: 25, learning_rate: 0.00005, weight_decay: 0.00001, patience: 10}
  ffnet: {epochs: 10, learning_rate: 0.0002}

evaluate:
  resamples: 1000 # whole
  suites:
    placing:
      methods: [clip+fastforward]
      speed: 12
      max_speed: 25
      layouts: [scorer_only, own]
      alike:
        name: cooking
        words: narrated_cooking/*
        videos:
          - activitynet/-rKS00dzFxQ.mp4
          - activitynet/9DIDpTlfBWs.mp4
          - activitynet/Gpocjp7hSzU.mp4
          - activitynet/Mkljhl3D9-Q.mp4
          - activitynet/UvPUywSVy1k.mp4
          - activitynet/WVaYjd1F8kg.mp4
          - activitynet/_15t4WTR19s.mp4
          - activitynet/nlkmPF8TBdQ.mp4
          - activitynet/vBCnsp-NEAg.mp4
    following:
      methods:
        - uniform
        - clip+fastforward
        - topics+fastforward
        - position+fastforward
        - vdan-t+fastforward
        - vdan-t+agent
        - vdan-m+agent
        - vdan-s+agent
        - paper-t+agent
        - paper-t+fastforward
        - paper-m+fastforward
        - paper-s+fastforward
        - clip+sas
        - clip+sasv2
        - ffnet
      max_speed: 25
      speeds: {programmes: 12, youcook2: 12, coin: 16, charades_sta: 4, own: 10}
    ablations:
      comparisons:
        vdan-t+agent: [mismatched, no-skip-aware+agent, no-nrpe+agent, vdan-t+miff]
        vdan-s+fastforward: [mismatched]
        vdan-m+fastforward: [mismatched]
        vdan-t+fastforward: [mismatched, no-position+fastforward]
        scratch-t+fastforward: [mismatched, unguided-t+fastforward]
      max_speed: 25
      speeds: {} # whole. Data that has no speed is left out.
    speedup:
      agents: [vdan-t, no-skip-aware, no-nrpe, paper-t]
      layouts: [programmes, youcook2, coin, charades_sta, own]
    person:
      methods: [uniform, msh, faces+miff, topics+miff, topics+fastforward, clip+fastforward]
      speed: 10
      max_speed: 80
      programmes: 1 # whole
      liking: 100
      everyday: 400
      complaints: 30
      walks: "*_walk.mp4"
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
    agent: {style: agent, speed: 4}
    hyperlapse: {style: hyperlapse, speed: 4}
    timelapse: {style: timelapse, speed: 4, text: null}
    skim: {style: skim, speed: 4, text: null}
