// What --verify does for `vespid mine`. These checks are serial, and share no code with the
// algorithms. Each throws error, saying what is wrong.
#pragma once

#include <vespid/algorithms/mining/gaussian_mixture.hpp>
#include <vespid/algorithms/mining/kmeans.hpp>
#include <vespid/algorithms/mining/pca.hpp>

namespace vespid::app {

/// Each point has its nearest centre, and the inertia is theirs.
void verify_kmeans(table_view points, const kmeans_result& found);
/// Each point has its likeliest cluster, and the log-likelihood is the model's.
void verify_mixture(table_view points, const mixture_result& found);
/// The components are orthonormal eigenvectors of the covariance, with these variances.
void verify_pca(table_view points, const pca_result& found);

}  // namespace vespid::app
