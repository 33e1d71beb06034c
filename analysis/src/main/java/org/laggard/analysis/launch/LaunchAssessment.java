package org.laggard.analysis.launch;

import java.util.List;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.Startup;

/** How a run started, what is wrong with that, and what later runs should be compared with. */
public record LaunchAssessment(Startup startup, List<Suspicion> suspicions, List<Lesson> lessons) {}
