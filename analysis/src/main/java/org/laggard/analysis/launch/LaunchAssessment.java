package org.laggard.analysis.launch;

import java.util.List;
import org.laggard.analysis.model.Suspicion;
import java.util.Set;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.Startup;

/**
 * How a run started, what is wrong with that, and what later runs should be compared with.
 *
 * @param disproved the kinds whose stage is over and was not slow, whatever it seemed meanwhile
 */
public record LaunchAssessment(
    Startup startup,
    List<Suspicion> suspicions,
    List<Lesson> lessons,
    Set<FindingKind> disproved) {}
