import java.nio.file.Path;
import java.util.*;
import jdk.jfr.consumer.*;

/** Lists samples with the reader behind `jfr print`: event, thread, amount and frames. */
public class Expect {
    public static void main(String[] arguments) throws Exception {
        Map<String, String> amounts = Map.of(
            "jdk.ExecutionSample", "", "jdk.ObjectAllocationSample", "weight",
            "jdk.ObjectAllocationInNewTLAB", "tlabSize",
            "jdk.ObjectAllocationOutsideTLAB", "allocationSize");
        for (RecordedEvent event : RecordingFile.readAllEvents(Path.of(arguments[0]))) {
            String type = event.getEventType().getName(), amount = amounts.get(type);
            if (amount == null) continue;
            RecordedThread thread = event.getThread(amount.isEmpty() ? "sampledThread" : "eventThread");
            StringBuilder line = new StringBuilder(type + "\t");
            line.append(thread == null ? "" : thread.getJavaName()).append("\t");
            line.append(amount.isEmpty() ? 1 : event.getLong(amount));
            if (event.getStackTrace() != null)
                for (RecordedFrame frame : event.getStackTrace().getFrames()) {
                    RecordedMethod method = frame.getMethod();
                    line.append("\t" + method.getType().getName() + " " + method.getName()
                                + method.getDescriptor() + " " + frame.getLineNumber());
                }
            System.out.println(line);
        }
    }
}
