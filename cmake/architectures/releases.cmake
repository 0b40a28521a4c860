# What each CUDA release brought. The `archpolicy` command is built from these lists too.

# CUDA version : the driver branch released with it : its PTX ISA version
set(archpolicy_releases
  11.0:450:7.0 11.1:455:7.1 11.2:460:7.2 11.3:465:7.3 11.4:470:7.4 11.5:495:7.5 11.6:510:7.6 11.7:515:7.7 11.8:520:7.8
  12.0:525:8.0 12.1:530:8.1 12.2:535:8.2 12.3:545:8.3 12.4:550:8.4 12.5:555:8.5 12.6:560:8.5 12.7:565:8.6 12.8:570:8.7
  12.9:575:8.8 13.0:580:9.0 13.1:590:9.1 13.2:595:9.2)

# SM : the first toolkit that builds for it : the last, where there is one
set(archpolicy_sm_toolkits
  30:4.2:10.2 32:6.0:10.2 35:5.0:11.8 37:6.5:11.8
  50:6.0:12.9 52:6.5:12.9 53:7.0:12.9 60:8.0:12.9 61:8.0:12.9 62:8.0:12.9 70:9.0:12.9 72:9.1:12.9
  75:10.0: 80:11.0: 86:11.1: 87:11.4: 88:13.0: 89:11.8: 90:11.8:
  100:12.8: 101:12.8:12.9 103:12.9: 107:13.4: 110:13.0: 120:12.8: 121:12.9:)

set(archpolicy_first_with_suffix_a 12.0)
set(archpolicy_first_with_suffix_f 12.9)
set(archpolicy_first_with_compress_mode 12.8)
set(archpolicy_first_driver_with_zstd 12.4)

# Maxwell, Pascal and Volta, and the last driver that runs them.
set(archpolicy_retired_sms 50 52 53 60 61 62 70 72)
set(archpolicy_last_driver_for_retired_sms 13.0)
