package org.laggard.analysis.run;

import java.util.List;
import org.laggard.analysis.detect.Detector;
import org.laggard.analysis.detect.Runner;
import org.laggard.analysis.detect.contention.ContentionDetector;
import org.laggard.analysis.detect.imbalance.ImbalanceDetector;
import org.laggard.analysis.detect.io.SlowIoDetector;
import org.laggard.analysis.detect.polling.PollingDetector;
import org.laggard.analysis.detect.serial.SerialSectionDetector;
import org.laggard.analysis.detect.slowinit.SlowInitDetector;
import org.laggard.analysis.detect.slowlaunch.SlowLaunchDetector;
import org.laggard.analysis.detect.stall.StallDetector;
import org.laggard.analysis.detect.straggler.StragglerDetector;
import org.laggard.analysis.detect.transfer.SlowTransferDetector;
import org.laggard.analysis.detect.transport.SlowTransportDetector;

/** The list of detectors. Their order does not matter. */
public final class Detectors {
  public static final List<Detector> ALL =
      List.of(
          new ImbalanceDetector(),
          new SerialSectionDetector(),
          new StragglerDetector(),
          new StallDetector(),
          new ContentionDetector(),
          new PollingDetector(),
          new SlowTransferDetector(),
          new SlowTransportDetector(),
          new SlowIoDetector(),
          new SlowLaunchDetector(),
          new SlowInitDetector());

  static final Runner RUNNER = new Runner(ALL);

  private Detectors() {}
}
