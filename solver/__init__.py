"""Step-by-step worked solutions for linear algebra and multivariate statistics."""
