# The etiology files of Merrill et al. hold options and no question.
etiology: Which of these descriptions fits the series best?
