package layercost.ycsb;

import java.util.Properties;
import site.ycsb.Workload;
import site.ycsb.WorkloadException;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/** YCSB's properties and our own, given as NAME=VALUE arguments. */
final class Settings {
    private Settings() {}

    static Properties of(String[] arguments) {
        var settings = new Properties();
        for (String argument : arguments) {
            String[] pair = argument.split("=", 2);
            settings.setProperty(pair[0], pair[1]);
        }
        Measurements.setProperties(settings);
        return settings;
    }

    static Workload workload(Properties settings) throws WorkloadException {
        var workload = new CoreWorkload();
        workload.init(settings);
        return workload;
    }
}
