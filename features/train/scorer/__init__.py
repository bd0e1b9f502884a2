"""Fitting the default scorer, `textlapse.score.locate`."""
