"""From a request to stored scores: choosing data, training, predicting and recording."""
