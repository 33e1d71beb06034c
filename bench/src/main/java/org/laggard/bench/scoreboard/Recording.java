package org.laggard.bench.scoreboard;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.laggard.analysis.fleet.FleetAnalysis;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.simulation.Replay;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;
import org.laggard.schemas.state.FleetMemory;

/**
 * Jobs with their samples, as an Avro container file that has the rest in its header. All nodes of
 * the test cluster share one wall clock, so a sample's own time stands in for the broker's.
 */
record Recording(List<Trial> trials, List<Accusation> accusations, List<Sample> samples) {
  private static final String TRIALS = "laggard.trials";
  private static final String ACCUSATIONS = "laggard.accusations";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int BLOCK_BYTES = 1 << 20;

  static Recording read(Path file) throws IOException {
    try (var in = new DataFileReader<>(file.toFile(), new SpecificDatumReader<>(Sample.class))) {
      var samples = new ArrayList<Sample>();
      in.forEach(samples::add);
      byte[] accusations = in.getMeta(ACCUSATIONS);
      return new Recording(
          List.of(JSON.readValue(in.getMeta(TRIALS), Trial[].class)),
          accusations == null
              ? List.of()
              : List.of(JSON.readValue(accusations, Accusation[].class)),
          samples);
    }
  }

  /** Replaces the file in one step, so that it is whole whenever the recording is interrupted. */
  void write(Path file, CodecFactory compression) throws IOException {
    Path unfinished = Path.of(file + ".new");
    try (var out = new DataFileWriter<>(new SpecificDatumWriter<>(Sample.class))) {
      out.setCodec(compression).setSyncInterval(BLOCK_BYTES);
      out.setMeta(TRIALS, JSON.writeValueAsBytes(trials));
      out.setMeta(ACCUSATIONS, JSON.writeValueAsBytes(accusations));
      out.create(Sample.getClassSchema(), unfinished.toFile());
      // One node's samples are much alike, so they compress best together.
      for (Sample sample : samples.stream().sorted(Comparator.comparing(Topics::keyOf)).toList()) {
        out.append(sample);
      }
    }
    Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** The same jobs as today's detectors judge them, from the samples as they were sent. */
  Recording replay() {
    var onlooker = new Onlooker();
    var replay = new Replay(Settings.defaults(), onlooker::see);
    List<Sample> sent =
        samples.stream().sorted(Comparator.comparing(Recording::appendMillis)).toList();
    sent.forEach(sample -> replay.accept(sample, appendMillis(sample)));
    replay.advanceTo(appendMillis(sent.get(sent.size() - 1)) + 60_000);
    return new Recording(
        trials.stream().map(onlooker::judged).toList(),
        List.copyOf(onlooker.accusations.values()),
        samples);
  }

  private static long appendMillis(Sample sample) {
    return sample.getWallMillis() + sample.getAgeMillis();
  }

  /** Takes the place of the fleet job, and of whoever watches the server. */
  private static final class Onlooker {
    private final FleetAnalysis fleet = new FleetAnalysis(Settings.defaults());
    private final FleetMemory fleetMemory = FleetAnalysis.newMemory();
    private final Map<String, Map<String, Sighting>> verdicts = new HashMap<>();
    private final Map<String, JobReport> lastReports = new HashMap<>();
    private final Map<String, String> jobsByRunId = new HashMap<>();
    private final Map<String, Accusation> accusations = new LinkedHashMap<>();

    void see(RunSnapshot snapshot) {
      JobReport report = snapshot.getReport();
      long nowMillis = snapshot.getVersion();
      lastReports.put(report.getJob(), report);
      jobsByRunId.put(report.getRunId(), report.getJob());
      Sighting.note(
          verdicts.computeIfAbsent(report.getJob(), job -> new LinkedHashMap<>()),
          report.getFindings(),
          nowMillis);
      if (FleetAnalysis.matters(snapshot)) {
        fleet.accept(fleetMemory, snapshot);
        Accusation.note(accusations, fleet.tick(fleetMemory, nowMillis), jobsByRunId, nowMillis);
      }
    }

    Trial judged(Trial trial) {
      JobReport last = lastReports.get(trial.job());
      return trial.judged(
          List.copyOf(verdicts.getOrDefault(trial.job(), Map.of()).values()),
          last == null ? null : Ending.of(last));
    }
  }
}
