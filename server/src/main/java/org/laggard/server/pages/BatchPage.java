package org.laggard.server.pages;

import io.javalin.http.NotFoundResponse;
import java.util.Map;
import java.util.Optional;
import org.laggard.report.api.Job;
import org.laggard.report.api.Owners;
import org.laggard.report.content.BatchText;
import org.laggard.report.content.Links;
import org.laggard.report.content.Section;
import org.laggard.report.content.Steps;

/** All the steps of the batch job that a run is part of. */
public record BatchPage(Frame frame, String id, Steps steps) {
  public static BatchPage of(Pages.Visit visit) {
    Job job = JobPage.find(visit.queries(), visit.name(), 0);
    return Optional.ofNullable(job.batch())
        .flatMap(
            batch ->
                Steps.of(visit.queries(), batch.id(), Owners.name(job.report().getIdentity()))
                    .map(steps -> new BatchPage(visit.frame(), batch.id(), steps)))
        .orElseThrow(() -> new NotFoundResponse("This run is no part of a scheduler's job."));
  }

  public Section allocation() {
    return new Section("Allocation").show(new BatchText(steps.lead()).allocation());
  }

  public String everyStep() {
    return Links.withQuery("jobs", Map.of("search", id));
  }
}
